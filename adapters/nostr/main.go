// Command nostr serves the reference Nostr adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/nostr/nostradapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(nostradapter.Channel{}) }
