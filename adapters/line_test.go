package adapters_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/line/lineadapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func line(c *http.Client) lifecycle.Channel         { return lineadapter.Channel{HTTPClient: c} }
func replyingLine(c *http.Client) lifecycle.Channel { return lineadapter.Replying{HTTPClient: c} }

var _ = register(reference{
	of: line, webhook: byDefault,
	text: exactly, media: exactly, because: "the same key", inbound: exactly, origin: lifecycle.OriginNone,
	parity: "exactly-once for text", conditions: 3,
	shows: []shown{
		{"An answer arrives whole though its reply token is spent, expired or lost in a restart", "inbound/long-text/direct/clean slow-handler/short/direct/clean inbound/short/direct/crash-*"},
		{"A push whose answer is lost is repeated under its retry key, and the 409 gives its id", "send/short/direct/close-after@* send/short/direct/5xx-after@*"},
		{"The direct path still delivers, beside the durable one", "direct/short/direct/* direct/long-text/direct/clean"},
	},
	mutants: []mutant{
		{"delivery.no-loss", "a request that the platform refuses", variant{name: "uses a reply token for every chunk", of: replyingLine, focus: "inbound/long-text/direct/clean",
			wire: repeatingReplyToken}},
		{"idempotency.stable-key", "no native key", variant{name: "claims a key, and answers by reply token", of: replyingLine, focus: "inbound/short/direct/clean",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.IdempotencyKey = true }}},
		{"idempotency.stable-key", "changes", variant{name: "makes a retry key for each attempt", of: line, focus: "send/short/direct/close-after@",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey = rand.Text() })}},
	},
	bugs: []bug{
		{"B07", "A push has no retry key and gets one attempt, so an answer that met a 500 is lost",
			"https://github.com/openclaw/openclaw/pull/124464",
			"failure.kind", "transient", variant{
				name: "gives a push up after a server error", of: line, focus: "send/short/direct/5xx-before@",
				declare: func(c *lifecycle.Capabilities) { c.Delivery.IdempotencyKey = false },
				wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
					request.Header.Del("X-Line-Retry-Key")
					return a.roundTrip(ctx, request)
				},
				send: changingFailure(func(_ *account, f *lifecycle.Failure) {
					f.Kind, f.Sent = lifecycle.KindInvalidPayload, lifecycle.SentNo
				})}},
		{"B48", "The handler outlasts the reply token, and the refusal of the reply is only logged",
			"https://github.com/cofacts/rumors-line-bot/issues/154",
			"delivery.no-loss", "a request that the platform refuses", variant{
				name: "does not push when its reply token has expired", of: replyingLine, focus: "slow-handler/",
				wire: changingAnswer("reply", func(body []byte) []byte { return without(body, "message") })}},
	},
})

// repeatingReplyToken turns each push that follows a reply into that reply again, and takes its refusal as final.
func repeatingReplyToken(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
	body := bodyOf(request)
	if request = withBody(request, body); calls(request, "reply") {
		a.memory.Store("token", without(body, "messages", "notificationDisabled"))
	} else if token, replied := a.memory.Load("token"); replied {
		request = withBody(request, fmt.Appendf(nil, "%s,%s", strings.TrimSuffix(string(token.([]byte)), "}"), without(body, "to")[1:]))
		request.URL.Path = path.Join(request.URL.Path, "../reply")
		request.Header.Del("X-Line-Retry-Key")
	}
	return a.roundTrip(ctx, request)
}

var _ = Describe("the LINE adapter that answers by reply token", Label("line"), func() {
	for _, c := range []struct{ title, id, want string }{
		{"uses it once, and pushes the other chunks", "inbound/long-text/direct/clean", "reply 200, push 200, push 200, "},
		{"pushes when it has expired", "slow-handler/short/direct/clean", "reply 400, push 200, "},
	} {
		var asked sync.Map
		watched := variant{of: replyingLine, wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
			response, err := a.roundTrip(ctx, request)
			if err == nil {
				before, _ := asked.LoadOrStore(a, "")
				asked.Store(a, fmt.Sprintf("%s%s %d, ", before, path.Base(request.URL.Path), response.StatusCode))
			}
			return response, err
		}}
		itRuns(c.title, c.id, watched.certify, func(report *reports.Report) {
			expectCertified(report)
			var accounts []any
			for _, requests := range asked.Range {
				accounts = append(accounts, requests)
			}
			Expect(accounts).To(ContainElement(c.want))
		})
	}
})

var _ = Describe("a LINE adapter", Label("line"), func() {
	itRuns("must keep its direct path while that shows something else", "parity/send/short/direct", variant{of: line, deliver: signing}.parity, func(report *reports.Report) {
		Expect(report.Parity.Safe).To(BeFalse())
	})
})
