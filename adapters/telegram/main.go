// Command telegram serves the reference Telegram adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/telegram/telegramadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(telegramadapter.Channel{}) }
