// Command twitch serves the reference Twitch adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/twitch/twitchadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(twitchadapter.Channel{}) }
