// Command teams serves the reference Teams adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/teams/teamsadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(teamsadapter.Channel{}) }
