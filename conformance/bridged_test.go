package conformance_test

import (
	"context"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// framed is an adapter behind a framework that has no word for bots.
type framed struct {
	crashsim.Subject
	notDriven map[string]string
	policy    lifecycle.AckKind
}

func (f framed) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	instance, err := f.Subject.Start(ctx, watch)
	return framedInstance{instance, f}, err
}

type framedInstance struct {
	crashsim.Instance
	frame framed
}

func (i framedInstance) Describe() lifecycle.Description {
	description := i.Instance.Describe()
	description.NotDriven, description.Capabilities.Receive.AckPolicy.Kind = i.frame.notDriven, i.frame.policy
	return description
}

func (i framedInstance) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	account.Gateway = framedGateway{account.Gateway, i.frame.policy}
	return i.Instance.Open(ctx, account)
}

type framedGateway struct {
	lifecycle.Gateway
	policy lifecycle.AckKind
}

func (g framedGateway) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	event.Message.Sender.IsBot = false
	if g.policy != lifecycle.AckImmediate {
		return g.Gateway.Inbound(ctx, event)
	}
	go func() { _, _ = g.Gateway.Inbound(ctx, event) }()
	return lifecycle.Dispatched, nil
}

var _ = Describe("a run through a bridge", func() {
	notTested := func(name, reason string) reports.Capability {
		return reports.Capability{Name: name, State: reports.StateNotTested, PlatformAllows: true, Reason: reason}
	}

	It("neither runs nor judges what the bridge cannot drive, and takes that from no other adapter", func() {
		subject := framed{builtinQA(), map[string]string{"inbound.sender.isBot": "no flag", "cards": "no call"}, lifecycle.AckAfterRecord}
		options := conformance.Options{Focus: regexp.MustCompile(`^(bots-.*|send/card/direct)/clean$`), Bridged: true}
		report := run(subject, options)
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Certificate.Capabilities).To(ContainElements(notTested("inbound.sender.isBot", "no flag"), notTested("cards", "no call")))
		Expect(report.Cases).To(ContainElement(And(HaveField("Status", reports.Skipped), HaveField("Reason", "the bridge does not drive cards"))))

		options.Bridged = false
		report = run(subject, options)
		Expect(report.Failures).To(ContainElement(HaveField("Rule", "inbound.normalized")))
		Expect(report.Summary.Skipped).To(BeZero())
		Expect(report.Certificate.Capabilities).To(HaveEach(HaveField("Reason", "")))
	})

	It("only warns of a framework that acknowledges at once", func() {
		subject := framed{builtinQA(), nil, lifecycle.AckImmediate}
		options := conformance.Options{Focus: regexp.MustCompile(`^inbound/(founding-failure|short/direct/clean)$`), Bridged: true}
		report := run(subject, options)
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Warnings).To(ContainElement(HaveField("Rule", "inbound.ack-order")))
		Expect(report.Certificate.Inbound.Guarantee).To(Equal(reports.AtMostOnce))

		options.Bridged = false
		Expect(run(subject, options).Failures).To(ContainElement(HaveField("Rule", "inbound.ack-order")))
	})
})
