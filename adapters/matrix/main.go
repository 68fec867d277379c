// Command matrix serves the reference Matrix adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/matrix/matrixadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(matrixadapter.Channel{}) }
