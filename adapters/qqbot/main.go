// Command qqbot serves the reference QQ Bot adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/qqbot/qqbotadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(qqbotadapter.Channel{}) }
