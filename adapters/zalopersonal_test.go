package adapters_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/zalo-personal/zalopersonaladapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func zaloPersonal(c *http.Client) lifecycle.Channel {
	return zalopersonaladapter.Channel{HTTPClient: c}
}

var _ = register(reference{
	of: zaloPersonal, text: atMost, because: "no adapter can do better", inbound: atMost, origin: lifecycle.OriginRegistry,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"A message is answered, in a direct chat or a group, and the account's own is not", "inbound/short/direct/clean inbound/short/room/clean mention/short/room/clean"},
		{"An error inside a 200 is not taken for a success", "send/short/direct/error-* send/short/direct/rate-limit@*"},
	},
	mutants: []mutant{
		{"origin.self-echo", "", variant{name: "does not know that the sender 0 is itself", of: zaloPersonal, focus: "inbound/short/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) {
				if e.Message.Sender.IsSelf {
					e.Message.Sender = &lifecycle.Sender{ID: "0"}
				}
			})}},
		{"delivery.no-loss", "a request that the platform refuses", variant{name: "writes to a group as to a person", of: zaloPersonal, focus: "send/short/room/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.Message.Target.Kind = lifecycle.TargetDirect })}},
	},
})

var _ = Describe("a certificate for Zalo Personal", Label("zalo-personal"), func() {
	itRuns("says that it does not hold for Zalo's servers", "send/short/direct/clean", variant{of: zaloPersonal}.certify, func(report *reports.Report) {
		Expect(report.Certificate.Gaps).To(ContainElement(ContainSubstring("as the library zca-js sees it")))
	})
})
