// Command feishu serves the reference Feishu adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/feishu/feishuadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(feishuadapter.Channel{}) }
