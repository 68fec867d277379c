// Command tlon serves the reference Tlon adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/tlon/tlonadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(tlonadapter.Channel{}) }
