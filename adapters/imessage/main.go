// Command imessage serves the reference iMessage adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/imessage/imessageadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(imessageadapter.Channel{}) }
