package adapters_test

import (
	"net/http"

	"github.com/conform/conform/adapters/slack/slackadapter"
	"github.com/conform/conform/lifecycle"
)

func slack(c *http.Client) lifecycle.Channel { return slackadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: slack, webhook: onRequest,
	text: exactly, because: "reconciliation", media: atMost, inbound: exactly, origin: lifecycle.OriginNative,
	parity: "exactly-once for text, card; at-most-once for media", conditions: 5,
	shows: []shown{
		{"An answer in a thread is written as a native stream",
			"stream/short/thread/clean"},
		{"At the top level of a direct chat, which has no streams, it is written as a draft",
			"stream/short/direct/clean"},
		{"A receipt has the timestamp of each post and of its thread",
			"send/long-text/thread/clean send/long-text/reply/clean"},
		{"A failure notice shows to humans, and its tag does not",
			"tagged/notice/room/clean"},
		{"Another bot's notice in a room is dropped, whatever `allowBots` says",
			"echo-off/notice/room/clean echo-mentions/notice/room/clean echo-on/notice/room/clean"},
		{"The same words with no tag are let in as any bot's would be",
			"untagged/notice/room/clean"},
	},
})
