package adapters_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func changingMarkup(from, to string) hook[lifecycle.SendRequest, parts] {
	return changingRequest(func(r *lifecycle.SendRequest) {
		changeContent(&r.Unit, func(c *units.Content) { c.Markup = strings.ReplaceAll(c.Markup, from, to) })
	})
}

var _ = Describe("the catalogue", func() {
	finds := func(defect, rule, cause string, warning bool, v variant) {
		itRuns("finds "+defect+", which only one path has", v.focus, v.certify, func(report *reports.Report) {
			findings := map[bool][]reports.Finding{false: report.Failures, true: report.Warnings}[warning]
			expectFinding(findings, rule, cause)
		})
	}

	finds("an edit that swallows its error", "receipt.usable", "reports success", false, variant{of: telegram, focus: "edit/short/direct",
		edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
			_, _ = a.Edit(ctx, r)
			return parts{r.Part}, nil
		}})

	finds("an edit that shows its tags", "content.whole", "", false, variant{of: telegram, focus: "edit-to-markdown",
		edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
			changeContent(&r.Unit, func(c *units.Content) { c.Text, c.Markup = c.Markup, "" })
			return a.Edit(ctx, r)
		}})

	finds("silence that is kept in memory from the first unit", "routing.silent", "a later part", false, variant{of: telegram, focus: "send/several/silent",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			if r.Unit.Index == 0 {
				a.memory.Store("silent", r.Message.Silent)
			}
			silent, _ := a.memory.Load("silent")
			r.Message.Silent = silent == true
			return a.Send(ctx, r)
		}})

	finds("a fresh key for a file with no caption", "idempotency.stable-key", "changes", false, variant{of: matrix, focus: "send/bare-image/direct/crash",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey += strings.Repeat("x", r.Attempt) })})

	finds("a key on a platform that has none", "delivery.no-duplicate", "Telegram has no keys", false, variant{of: telegram, focus: "send/short/direct/crash",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.IdempotencyKey = true }})

	finds("a send that ignores landed", "delivery.no-duplicate", "listed in landed", false, variant{of: telegram, focus: "send/several/direct/rate", render: renderAsOne,
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			r.Landed = nil
			return sendEach(ctx, a, r)
		}})

	finds("a look-up that misses threads", "reconcile.truthful", "in a thread", false, variant{of: slack, focus: "look-up/short",
		reconcile: func(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
			r.Message.Target.ThreadID, r.Message.Relation = "", nil
			return a.Reconcile(ctx, r)
		}})

	finds("a look-up that never says not_sent", "reconcile.truthful", "never says", true, variant{of: slack, focus: "look-up/short",
		reconcile: func(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
			finding, err := a.Reconcile(ctx, r)
			if finding.Status == lifecycle.FoundNothing {
				finding.Status = lifecycle.Unresolved
			}
			return finding, err
		}})

	finds("HTML with no line breaks", "content.whole", "run together", false, variant{of: matrix, focus: "send/markdown/direct/clean", send: changingMarkup("<br>", "\n")})

	finds("code with no indentation", "content.whole", "indentation", false, variant{of: telegram, focus: "send/markdown/direct/clean", send: changingMarkup("\n    ", "\n")})

	finds("a voice note sent as a file", "protocol.valid", "voice", true, variant{of: telegram, focus: "send/voice/direct/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			changeContent(&r.Unit, func(c *units.Content) {
				if c.File != nil {
					c.File.Kind = lifecycle.AttachmentFile
				}
			})
		})})

	finds("a record of handled messages that a restart loses", "inbound.once", "record", false, variant{of: matrix, focus: "redelivered/short/direct/",
		layers: recordsInMemory})

	finds("an engine that does not try again after a 429", "delivery.no-loss", "closes an intent", false, variant{of: slack, focus: "send/short/direct/rate-limit",
		layers: crashsim.Layers{Adapter: func(a lifecycle.Adapter) lifecycle.Adapter { return neverRetrying{a} }}})

	finds("a receipt with no thread", "receipt.complete", "leaves out its thread", true, variant{of: slack, focus: "send/short/reply/clean",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			for i := range sent {
				sent[i].ThreadID = ""
			}
			return sent, err
		}})

	finds("a deliver that leaves out the topic", "routing.thread", "direct path", false, variant{of: telegram, focus: "direct/short/thread/clean",
		deliver: func(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
			r.Message.Target.ThreadID = ""
			return a.Deliver(ctx, r)
		}})

	finds("a dispatcher that submits under a new id each time", "idempotency.stable-key", "changes", false, variant{of: discord, focus: "direct/short/direct/crash-after-mark-sent",
		submit: func(ctx context.Context, a *account, message lifecycle.Message) (lifecycle.Receipt, error) {
			message.ID = rand.Text()
			return a.gateway.Submit(ctx, message)
		}})

	finds("a stream whose state lacks its first words", "live.one-final", "added to the preview", false, variant{of: slack, focus: "stream/short/thread/clean",
		beginStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (json.RawMessage, error) {
			state, err := a.BeginStream(ctx, r)
			return without(state, "sent"), err
		}})

	finds("a stream whose state is never brought up to date", "live.one-final", "added to the preview", false, variant{of: slack, focus: "stream/short/thread/clean",
		updateStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (json.RawMessage, error) {
			_, err := a.UpdateStream(ctx, r)
			return r.State, err
		}})

	finds("a mention that is left to its untagged twin", "origin.echo-dropped", "announced twice", false, variant{of: slack, focus: "echo-mentions/",
		inbound: changingEvent(func(e *lifecycle.Event) {
			if isAppMention(e) {
				e.Class = lifecycle.ClassMessage
			} else if e.Mentioned && e.Message.Target.Kind != lifecycle.TargetDirect {
				e.Class = lifecycle.ClassIgnore
			}
		})})
})
