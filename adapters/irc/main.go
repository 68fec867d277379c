// Command irc serves the reference IRC adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/irc/ircadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(ircadapter.Channel{}) }
