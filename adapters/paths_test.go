package adapters_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func changingMarkup(from, to string) func(context.Context, *account, lifecycle.SendRequest) (parts, error) {
	return changingRequest(func(r *lifecycle.SendRequest) {
		changeContent(&r.Unit, func(c *units.Content) { c.Markup = strings.ReplaceAll(c.Markup, from, to) })
	})
}

var _ = DescribeTable("the catalogue finds a defect that only one path has",
	func(rule, cause string, warning bool, v variant) {
		report, err := v.certify()
		Expect(err).NotTo(HaveOccurred())
		findings := map[bool][]reports.Finding{false: report.Failures, true: report.Warnings}[warning]
		Expect(findings).NotTo(BeEmpty())
		Expect(findings[0].Violation).To(And(HaveField("Rule", rule), HaveField("Cause", ContainSubstring(cause))))
	},

	Entry("an edit that swallows its error", "receipt.usable", "reports success", false, variant{of: telegram, focus: "^edit/short/direct",
		edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
			_, _ = a.Edit(ctx, r)
			return parts{r.Part}, nil
		}}),

	Entry("an edit that shows its tags", "content.whole", "", false, variant{of: telegram, focus: "^edit-to-markdown",
		edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
			changeContent(&r.Unit, func(c *units.Content) { c.Text, c.Markup = c.Markup, "" })
			return a.Edit(ctx, r)
		}}),

	Entry("silence that is kept in memory from the first unit", "routing.silent", "a later part", false, variant{of: telegram, focus: "^send/several/silent",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			if r.Unit.Index == 0 {
				a.memory.Store("silent", r.Message.Silent)
			}
			silent, _ := a.memory.Load("silent")
			r.Message.Silent = silent == true
			return a.Send(ctx, r)
		}}),

	Entry("a fresh key for a file with no caption", "idempotency.stable-key", "changes", false, variant{of: matrix, focus: "^send/bare-image/direct/crash",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey += strings.Repeat("x", r.Attempt) })}),

	Entry("a key on a platform that has none", "delivery.no-duplicate", "Telegram has no keys", false, variant{of: telegram, focus: "^send/short/direct/crash",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.IdempotencyKey = true }}),

	Entry("a send that ignores landed", "delivery.no-duplicate", "listed in landed", false, variant{of: telegram, focus: "^send/several/direct/rate", render: renderAsOne,
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			r.Landed = nil
			return sendEach(ctx, a.Send, r)
		}}),

	Entry("a look-up that misses threads", "reconcile.truthful", "in a thread", false, variant{of: slack, focus: "^look-up/short",
		reconcile: func(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
			r.Message.Target.ThreadID, r.Message.Relation = "", nil
			return a.Reconcile(ctx, r)
		}}),

	Entry("a look-up that never says not_sent", "reconcile.truthful", "never says", true, variant{of: slack, focus: "^look-up/short",
		reconcile: func(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
			finding, err := a.Reconcile(ctx, r)
			if finding.Status == lifecycle.FoundNothing {
				finding.Status = lifecycle.Unresolved
			}
			return finding, err
		}}),

	Entry("HTML with no line breaks", "content.whole", "run together", false, variant{of: matrix, focus: "^send/markdown/direct/clean", send: changingMarkup("<br>", "\n")}),

	Entry("code with no indentation", "content.whole", "indentation", false, variant{of: telegram, focus: "^send/markdown/direct/clean", send: changingMarkup("\n    ", "\n")}),

	Entry("a voice note sent as a file", "protocol.valid", "voice", true, variant{of: telegram, focus: "^send/voice/direct/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			changeContent(&r.Unit, func(c *units.Content) {
				if c.File != nil {
					c.File.Kind = lifecycle.AttachmentFile
				}
			})
		})}),
)
