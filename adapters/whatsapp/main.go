// Command whatsapp serves the reference WhatsApp adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/whatsapp/whatsappadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(whatsappadapter.Channel{}) }
