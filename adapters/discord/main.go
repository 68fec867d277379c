// Command discord serves the reference Discord adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/discord/discordadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(discordadapter.Channel{}) }
