// Command slack serves the reference Slack adapter on stdin and stdout.
package main

import (
	"github.com/conform/conform/adapters/slack/slackadapter"
	"github.com/conform/conform/protocol"
)

func main() { protocol.Main(slackadapter.Channel{}) }
