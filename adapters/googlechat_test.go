package adapters_test

import (
	"context"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/googlechat/googlechatadapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func googleChat(c *http.Client) lifecycle.Channel { return googlechatadapter.Channel{HTTPClient: c} }

func withoutQuery(names ...string) wire {
	return func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		request, query := request.Clone(ctx), request.URL.Query()
		for _, name := range names {
			query.Del(name)
		}
		request.URL.RawQuery = query.Encode()
		return a.roundTrip(ctx, request)
	}
}

var _ = register(reference{
	of: googleChat, webhook: byDefault,
	text: exactly, because: "the same key", inbound: exactly, origin: lifecycle.OriginRegistry,
	parity: "exactly-once for text, card", conditions: 3,
	shows: []shown{
		{"A message lands in its space and its thread, and a reply opens one", "send/short/room/clean send/long-text/thread/clean send/short/reply/clean inbound/short/thread/clean"},
		{"Failure notices start no cascade, in any `allowBots` mode", "cascade-*"},
	},
	mutants: []mutant{
		{"routing.thread", "wrong thread", variant{name: "names a thread without messageReplyOption", of: googleChat, focus: "send/short/thread/clean",
			wire: withoutQuery("messageReplyOption")}},

		{"idempotency.stable-key", "no native key", variant{name: "sends neither of its keys", of: googleChat, focus: "send/short/direct/close-after@",
			wire: withoutQuery("requestId", "messageId")}},

		{"origin.echo-dropped", "not known for one", variant{name: "takes another app for a person", of: googleChat, focus: "cascade-on/notice/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) { e.Message.Sender.IsBot = false })}},
	},
})

var _ = Describe("an adapter for Google Chat", Label("googlechat"), func() {
	inOwnThread := variant{
		of: googleChat, declare: func(c *lifecycle.Capabilities) { c.Threads.Reply = false },
		inbound: changingEvent(func(e *lifecycle.Event) {
			message, _, _ := strings.Cut(e.Message.ID, ".")
			e.Message.Target.ThreadID = strings.Replace(message, "/messages/", "/threads/", 1)
		}),
	}
	itRuns("may answer in the thread that a question starts", "inbound/short/room/clean", inOwnThread.certify, func(report *reports.Report) {
		expectCertified(report)
		Expect(report.Stats.Cases).To(Equal(1))
	})
})
