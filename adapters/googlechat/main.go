// Command googlechat serves the reference Google Chat adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/googlechat/googlechatadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(googlechatadapter.Channel{}) }
