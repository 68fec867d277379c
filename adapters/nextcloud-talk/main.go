// Command nextcloud-talk serves the reference Nextcloud Talk adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/nextcloud-talk/nextcloudtalkadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(nextcloudtalkadapter.Channel{}) }
