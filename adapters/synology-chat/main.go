// Command synology-chat serves the reference Synology Chat adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/synology-chat/synologychatadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(synologychatadapter.Channel{}) }
