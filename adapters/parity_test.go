package adapters_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/conformance/parity"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// parity is the trial of a variant's two paths.
func (v variant) parity(options conformance.Options) (*reports.Report, error) {
	options.Config = rawConfig(v.config)
	return parity.Run(context.Background(), v, parity.Options{Options: options})
}

func (v variant) against(other variant) trial {
	return func(options conformance.Options) (*reports.Report, error) {
		return parity.Run(context.Background(), v, parity.Options{Options: options, Against: &parity.Other{Subject: other}})
	}
}

func conditionsThatAre(state reports.ConditionState, report *reports.Report) []reports.Condition {
	return slices.DeleteFunc(slices.Clone(report.Parity.Conditions), func(c reports.Condition) bool { return c.State != state })
}

func expectNoDifference(report *reports.Report) {
	GinkgoHelper()
	Expect(conditionsThatAre(reports.Unmet, report)).To(BeEmpty())
	Expect(report.Failures).To(BeEmpty())
	Expect(report.Undecided).To(BeEmpty())
	Expect(report.Verdict).To(Equal(reports.Certified))
}

var _ = Describe("parity", func() {
	for _, mutant := range parityMutants {
		itRuns("names "+mutant.condition+" for an adapter that "+mutant.name, mutant.focus, mutant.parity, func(report *reports.Report) {
			unmet := conditionsThatAre(reports.Unmet, report)
			if !*whole {
				Expect(unmet).To(HaveLen(1))
			}
			Expect(unmet).To(ContainElement(And(HaveField("ID", mutant.condition), HaveField("Differences", ContainElement(And(
				HaveField("What", ContainSubstring(mutant.what)), HaveField("Left", Not(BeEmpty())), HaveField("Fix", Not(BeEmpty())),
			))))))
			Expect(report.Parity.Answer).To(And(HavePrefix("Not safe"), ContainSubstring(mutant.condition)))
			Expect(report.Verdict).To(Equal(reports.Broken))
		})
	}

	It("has a mutant for each condition", func() {
		report, err := variant{of: matrix}.parity(conformance.Options{Focus: regexp.MustCompile("^none")})
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Parity.Conditions).To(HaveLen(6))
		for _, c := range report.Parity.Conditions {
			Expect(slices.ContainsFunc(parityMutants, func(m parityMutant) bool { return m.condition == c.ID })).To(BeTrueBecause("%s needs a mutant", c.ID))
		}
	})

	itRuns("is not safe if the paths agree and a lost answer doubles a message", "send/short/direct/close-after",
		variant{of: telegram, wire: retrying(func(body []byte) []byte { return body })}.parity, func(report *reports.Report) {
			Expect(report.Certificate.Guarantee).To(Equal(reports.None))
			Expect(report.Parity.Answer).To(And(HavePrefix("Not safe"), ContainSubstring("delivery.no-duplicate")))
		})

	harmless := []variant{
		{name: "puts a new trace id in each durable request", of: telegram, focus: "send/short/", deliver: delivering, wire: addingField(func(direct bool) (string, string) {
			return "trace", map[bool]string{false: rand.Text()}[direct]
		})},
		{name: "spells out a default on one path", of: telegram, focus: "send/short/", deliver: delivering, wire: addingField(func(direct bool) (string, string) {
			return "protect_content", map[bool]string{false: "false"}[direct]
		})},
		{name: "encodes its requests otherwise on one path", of: telegram, focus: "send/card/", deliver: delivering,
			wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
				if _, direct := a.memory.Load("delivering"); direct {
					return a.roundTrip(ctx, request)
				}
				return asForm(ctx, a, request)
			}},
		{name: "uploads a file only once on the durable path", of: matrix, focus: "next/image/", deliver: delivering, wire: cachingUploads},
		{name: "keeps its echo cache on both paths", of: matrix, focus: turns, deliver: remembering, inbound: knowingEchoesByChat,
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				a.memory.Store(r.Message.Target.ID, true)
				return a.Send(ctx, r)
			}},
		{name: "falls back only on the durable path", of: telegram, focus: "send/markdown/direct", deliver: deliveringWithNoFallback},
	}
	for _, correct := range correctVariants {
		if strings.Contains(correct.name, "no render") {
			// It has no durable fallback, so a direct one would be a true difference.
			correct.deliver = deliveringWithNoFallback
		}
		harmless = append(harmless, correct.variant)
	}
	for _, correct := range harmless {
		focus := "parity/" + strings.Replace(correct.focus, "inbound/", "heard/", 1)
		itRuns("finds no difference in an adapter that "+correct.name, focus, correct.parity, expectNoDifference)
	}

	Describe("against another adapter", func() {
		itRuns("finds nothing between an adapter and itself", "durable/send/card/", variant{of: slack}.against(variant{of: slack}), expectNoDifference)

		flawed := variant{of: matrix, send: fallingBackUnderNewKey}
		itRuns("finds nothing between two that have the same defect", "durable/send/several-markdown/direct", flawed.against(flawed), expectNoDifference)

		finds := func(defect, condition, focus string, v variant) {
			itRuns("finds "+defect, focus, v.against(variant{of: v.of}), func(report *reports.Report) {
				Expect(conditionsThatAre(reports.Unmet, report)).To(ContainElement(HaveField("ID", condition)))
				Expect(report.Parity.Against).To(BeTrue())
				Expect(report.Verdict).To(Equal(reports.Broken))
			})
		}
		finds("a change to the direct path", "rendering", "direct/send/short/direct", variant{of: matrix, deliver: signing})
		finds("a change to the durable path", "rendering", "durable/send/markdown/direct/clean", variant{of: matrix, send: changingMarkup("<br>", "<br/>")})
		finds("a fallback that a crash doubles", "one-intent", "durable/send/several-markdown/direct", flawed)
		finds("a weaker guarantee", "promises", "promises", variant{of: slack, declare: func(c *lifecycle.Capabilities) { c.Delivery.Reconcile = false }})

		It("refuses one for another platform", func() {
			_, err := variant{of: slack}.against(variant{of: matrix})(conformance.Options{})
			Expect(err).To(MatchError(ContainSubstring("only adapters for one platform")))
		})
	})
})

func deliveringWithNoFallback(ctx context.Context, a *account, r lifecycle.DeliverRequest) (parts, error) {
	whole, err := renderAsOne(ctx, a, lifecycle.RenderRequest{Message: r.Message})
	if err != nil {
		return nil, err
	}
	return sendEach(ctx, a, lifecycle.SendRequest{Message: r.Message.Envelope(), Unit: whole.Units[0], IdempotencyKey: r.IdempotencyKey, Attempt: 1})
}

func cachingUploads(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
	if _, direct := a.memory.Load("delivering"); direct || !calls(request, "upload") {
		return a.roundTrip(ctx, request)
	}
	file := bodyOf(request)
	if answer, cached := a.memory.Load(string(file)); cached {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(answer.([]byte)))}, nil
	}
	return changingAnswer("upload", func(answer []byte) []byte {
		a.memory.Store(string(file), answer)
		return answer
	})(ctx, a, withBody(request, file))
}
