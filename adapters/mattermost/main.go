// Command mattermost serves the reference Mattermost adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/mattermost/mattermostadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(mattermostadapter.Channel{}) }
