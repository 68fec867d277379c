package adapters_test

import (
	"context"
	"encoding/hex"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/nextcloud-talk/nextcloudtalkadapter"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func nextcloudTalk(c *http.Client) lifecycle.Channel {
	return nextcloudtalkadapter.Channel{HTTPClient: c}
}

var _ = register(reference{
	of: nextcloudTalk, webhook: byDefault,
	text: exactly, because: "reconciliation", inbound: atMost,
	parity: "exactly-once for text", conditions: 3,
	shows: []shown{
		{"A signed push is answered, in a direct chat or a room, and a forged one is not", "inbound/short/direct/clean inbound/short/room/clean inbound/short/direct/forged-*"},
		{"A send that gets no id is found again by its reference, in a busy room too", "look-up/short/direct/* busy-chat/short/direct/*"},
	},
	mutants: []mutant{
		{"inbound.normalized", "target.kind", variant{name: "takes every chat for a room", of: nextcloudTalk, focus: "inbound/short/direct/clean",
			inbound: changingEvent(func(e *lifecycle.Event) { e.Message.Target.Kind = lifecycle.TargetGroup })}},

		{"receipt.real", "not that of any message", variant{name: "makes up the id that Talk does not give", of: nextcloudTalk, focus: "send/short/direct/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := a.Send(ctx, r)
				for i := range sent {
					sent[i].PlatformMessageID = "unknown"
				}
				return sent, err
			}}},
	},
	bugs: []bug{
		{"B63", "A send is signed over its JSON body and not its text, so each gets a 401",
			"https://github.com/openclaw/openclaw/pull/2092",
			"delivery.no-loss", "a request that the platform refuses", variant{
				name: "signs the whole body", of: nextcloudTalk, focus: "send/short/direct/clean",
				wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
					body := bodyOf(request)
					request = withBody(request, body)
					signed := append([]byte(request.Header.Get("X-Nextcloud-Talk-Bot-Random")), body...)
					request.Header.Set("X-Nextcloud-Talk-Bot-Signature", hex.EncodeToString(transport.HMAC(a.settings.Connection.Token(), signed)))
					return a.roundTrip(ctx, request)
				}}},
	},
})

var _ = Describe("the Nextcloud Talk adapter", Label("nextcloud-talk"), func() {
	expired := variant{of: nextcloudTalk, send: changingRequest(func(r *lifecycle.SendRequest) {
		r.Message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: "1"}
	})}
	itRuns("still posts a reply to a message that has expired", "send/short/reply-to-deleted/clean", expired.certify, func(report *reports.Report) {
		expectCertified(report)
		Expect(report.Stats.Cases).To(Equal(1))
	})
})
