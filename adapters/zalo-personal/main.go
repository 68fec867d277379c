// Command zalo-personal serves the reference Zalo Personal adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/zalo-personal/zalopersonaladapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(zalopersonaladapter.Channel{}) }
