// Command line serves the reference LINE adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/line/lineadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(lineadapter.Channel{}) }
