// Command zalo serves the reference Zalo adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/zalo/zaloadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(zaloadapter.Channel{}) }
