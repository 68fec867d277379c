// Command signal serves the reference Signal adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/signal/signaladapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(signaladapter.Channel{}) }
