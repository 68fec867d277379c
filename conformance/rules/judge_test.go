package rules_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

const text = "zqaaaaaa if 1 < 2,\nthen zqbbbbbb and zqcccccc"

var firstPost = crashsim.Point{Op: crashsim.OpSend, Attempt: 1, Request: fake.Post, Nth: 1}

func sending(faults ...crashsim.Fault) *crashsim.Plan {
	payload := crashsim.Payload{Text: text, Format: lifecycle.Plain, Shows: []string{text}}
	return &crashsim.Plan{Faults: faults, Steps: []crashsim.Step{{Route: crashsim.Route{Chat: fake.Direct}, Payloads: []crashsim.Payload{payload}}}}
}

func historyOf(channel qatest.Channel, plan *crashsim.Plan) (history *crashsim.History) {
	runner, err := crashsim.Start(context.Background(), channel.Subject(), crashsim.Options{
		Dialect: func(lifecycle.Description) (fake.Dialect, error) { return qa.Dialect{}, nil },
	})
	if err != nil {
		panic(err)
	}
	defer runner.Close()
	runner.Submit(plan, func(h *crashsim.History) { history = h })
	if err := runner.Wait(); err != nil {
		panic(err)
	}
	return history
}

// posting is an adapter that posts these messages, whatever it is given.
func posting(messages ...string) qatest.Channel {
	return qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) (parts []lifecycle.Part, _ error) {
		for _, message := range messages {
			r.Unit.Payload, _ = json.Marshal(lifecycle.Payload{Text: message})
			sent, err := send(ctx, r)
			if err != nil {
				return nil, err
			}
			parts = append(parts, sent...)
		}
		return parts, nil
	})}
}

func broken(verdict rules.Verdict) string {
	var ids []string
	for _, violation := range verdict.Violations {
		ids = append(ids, violation.Rule.ID)
	}
	return strings.Join(ids, " ")
}

var _ = Describe("Judge", func() {
	DescribeTable("reads what the user saw",
		func(want string, messages ...string) {
			Expect(broken(rules.Judge(historyOf(posting(messages...), sending()), rules.Terms{}))).To(Equal(want))
		},
		Entry("and passes the text as typed", "", text),
		Entry("and passes chunks that split a marker", "", "zqaaaaaa if 1 < 2,\nthen zqbb", "bbbb and zqcccccc"),
		Entry("and passes chunk counters", "", "zqaaaaaa if 1 < 2,\nthen zqbb (1/2)", "[2/2] bbbb and zqcccccc"),
		Entry("and passes a signature", "", text+"\n— the bot"),
		Entry("and passes an invisible escape", "", strings.Replace(text, "<", "<\u200b", 1)),
		Entry("and finds a cut", "content.whole delivery.no-loss", "zqaaaaaa if 1 < 2,\nthen zqbbbbbb a..."),
		Entry("and finds a letter lost between chunks", "content.whole", "zqaaaaaa if 1 < 2,\nthe", "zqbbbbbb and zqcccccc"),
		Entry("and finds a letter repeated between chunks", "content.whole", "zqaaaaaa if 1 < 2,\nthen", "n zqbbbbbb and zqcccccc"),
		Entry("and finds a tag that shows", "content.whole", "<p>"+text+"</p>"),
		Entry("and finds an escape that shows", "content.stays-text", strings.Replace(text, "<", "&lt;", 1)),
		Entry("and finds a lost line break", "content.stays-text", strings.Replace(text, "\n", " ", 1)),
		Entry("and finds chunks out of order", "delivery.order", "zqbbbbbb and zqcccccc", "zqaaaaaa if 1 < 2,\nthen"),
		Entry("and finds a copy", "delivery.no-duplicate", text, text),
		Entry("and finds that nothing came", "delivery.no-loss"),
	)

	It("is inconclusive when a fault never fired", func() {
		never := firstPost
		never.Nth = 2
		verdict := rules.Judge(historyOf(qatest.Channel{}, sending(crashsim.Fault{Fault: fake.Fault{Kind: fake.CloseAfter}, At: never})), rules.Terms{})
		Expect(verdict.Inconclusive).To(ContainSubstring("never fired"))
	})

	It("blames conform, and not the adapter, for a gap in a fake", func() {
		history := historyOf(posting(), sending())
		history.Ledger.Requests = append(history.Ledger.Requests, fake.Request{Endpoint: "sendPoll", Gap: true})
		Expect(rules.Judge(history, rules.Terms{})).To(And(HaveField("Violations", BeEmpty()), HaveField("Inconclusive", ContainSubstring("gap in conform"))))
	})

	It("lets a card's text be read as markup only if the bridge cannot say that it is plain", func() {
		history := historyOf(posting(strings.Replace(text, "<", "&lt;", 1)), sending())
		terms := rules.Terms{Bridged: true, NotDriven: map[string]string{"cards.plainText": "it is markdown"}}
		Expect(broken(rules.Judge(history, terms))).To(Equal("content.stays-text"))
		history.Plan.Steps[0].Payloads[0].Card = &lifecycle.Card{}
		Expect(broken(rules.Judge(history, terms))).To(BeEmpty())
		Expect(broken(rules.Judge(history, rules.Terms{Bridged: true}))).To(Equal("content.stays-text"))
	})

	It("lets only a bridge leave a kind of send without a look-up", func() {
		plan := sending()
		plan.Crashes = []crashsim.Crash{{At: firstPost, After: true}}
		history := historyOf(qatest.Channel{Delivery: lifecycle.DeliveryCapabilities{Reconcile: true}}, plan)
		for _, c := range history.Calls {
			if c.Op == crashsim.OpReconcile {
				c.Err, c.Finding = nil, lifecycle.Unresolved
			}
		}
		Expect(broken(rules.Judge(history, rules.Terms{}))).To(Equal("reconcile.truthful"))
		Expect(rules.Judge(history, rules.Terms{Bridged: true}).Violations).To(BeEmpty())
	})

	It("lets only a bridge be unsure of a definite refusal", func() {
		unsure := qatest.Channel{Start: qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) ([]lifecycle.Part, error) {
			_, err := send(ctx, r)
			return nil, &lifecycle.Failure{Kind: lifecycle.KindUnknown, Sent: lifecycle.SentMaybe, Message: err.Error()}
		})}
		history := historyOf(unsure, sending(crashsim.Fault{Fault: fake.Fault{Kind: fake.NativeError, Error: "forbidden"}, At: firstPost}))
		Expect(broken(rules.Judge(history, rules.Terms{}))).To(Equal("failure.not-sent"))
		Expect(rules.Judge(history, rules.Terms{Bridged: true})).To(And(HaveField("Violations", BeEmpty()), HaveField("Warnings", BeEmpty())))
	})
})

func ExampleJudge() {
	for _, violation := range rules.Judge(historyOf(posting(text, text), sending()), rules.Terms{}).Violations {
		fmt.Printf("%s: %s\n", violation.Rule.ID, violation.Cause)
	}
	// Output: delivery.no-duplicate: the adapter puts the same content in two messages
}
