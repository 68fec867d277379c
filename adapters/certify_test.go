package adapters_test

import (
	"cmp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

var _ = Describe("the reference adapter", func() {
	var outcomes []outcome
	for _, r := range references() {
		Context("for "+r.of.title(), Label(r.of.platform()), func() {
			if *whole || r.alwaysWhole {
				Context("in a whole run", Label("certify"), func() { outcomes = append(outcomes, r.itIsCertified(), r.itIsSafeToSwitch()) })
			} else {
				focus := cmp.Or(r.quick, quickFocus)
				itRuns("passes "+focus, focus, variant{of: r.of}.certify, func(report *reports.Report) {
					expectCertified(report, r.warnings...)
					Expect(report.Stats.Cases).To(BeNumerically(">", 0))
				})
			}
			for _, m := range r.mutants {
				itRuns("breaks "+m.rule+" if it "+m.name, m.focus, m.certify, func(report *reports.Report) {
					expectFinding(slices.Concat(report.Failures, report.Warnings), m.rule, m.cause)
				})
			}
		})
	}
	if *whole {
		itStandsInTheMatrix(outcomes)
	}
})

func (r reference) itIsCertified() outcome {
	folder := r.of.platform()
	if r.webhook == onRequest {
		itRuns("is the same by webhook", "", inFolder(folder, byWebhook), func(report *reports.Report) { r.expectCertificate(report, true) })
	}
	return itRuns("is "+string(r.text)+" for text, built and really killed", "", inFolder(folder, ""), func(report *reports.Report) {
		r.expectCertificate(report, r.webhook == byDefault)
	})
}

func (r reference) itIsSafeToSwitch() outcome {
	return itRuns("is safe to switch to the durable path", "", variant{of: r.of}.parity, func(report *reports.Report) {
		expectNoDifference(report)
		Expect(report.Parity.Safe).To(BeTrue())
		Expect(report.Parity.Answer).To(HavePrefix("Safe to switch durability on: " + r.parity))
		Expect(conditionsThatAre(reports.Met, report)).To(HaveLen(r.conditions))
	})
}

// expectCertified allows warnings only of the rules that it is given.
func expectCertified(report *reports.Report, warnings ...string) {
	GinkgoHelper()
	Expect(report.Failures).To(BeEmpty())
	Expect(report.Undecided).To(BeEmpty())
	for _, warning := range report.Warnings {
		Expect(warnings).To(ContainElement(warning.Rule), warning.Case+": "+warning.Message)
	}
	for _, c := range report.Cases {
		if c.Status == reports.Passed {
			Expect(c.Reason).To(BeEmpty(), c.ID)
		}
	}
	Expect(report.Verdict).To(Equal(reports.Certified))
}

func (r reference) expectCertificate(report *reports.Report, pushed bool) {
	expectCertified(report, r.warnings...)
	certificate := report.Certificate
	Expect(certificate.Guarantee).To(Equal(r.text))
	Expect(certificate.Kinds[0].Reason).To(ContainSubstring(r.because))
	var media reports.Guarantee
	if i := slices.IndexFunc(certificate.Kinds, func(k reports.KindGuarantee) bool { return k.Kind == "media" }); i >= 0 {
		media = certificate.Kinds[i].Guarantee
	}
	Expect(media).To(Equal(r.media))
	Expect(certificate.Origin).To(Equal(cmp.Or(r.origin, lifecycle.OriginNone)))
	Expect(certificate.Inbound).To(HaveField("Guarantee", r.inbound))
	Expect(certificate.Capabilities).To(HaveEach(HaveField("State", BeElementOf(reports.StateProven, reports.StateNotDeclared))))
	Expect(report.Stats.Crashes).To(BeNumerically(">=", 200))
	Expect(report.Stats.Kills).To(BeNumerically(">", 0))

	forged := slices.ContainsFunc(report.Cases, func(c reports.Case) bool { return strings.Contains(c.ID, "/forged-") })
	Expect(forged).To(Equal(pushed), "only a webhook meets forged pushes")

	Expect(r.shows).NotTo(BeEmpty())
	for _, row := range append([]shown{shownByAll}, r.shows...) {
		row.expectPassed(report)
	}
}

func (s shown) expectPassed(report *reports.Report) {
	ids := strings.Fields(s.cases)
	Expect(ids).NotTo(BeEmpty(), s.what)
	for _, id := range ids {
		prefix, many := strings.CutSuffix(id, "*")
		cases := slices.DeleteFunc(slices.Clone(report.Cases), func(c reports.Case) bool {
			return c.ID != prefix && (!many || !strings.HasPrefix(c.ID, prefix))
		})
		Expect(cases).NotTo(BeEmpty(), "there is no case "+id)
		Expect(cases).To(HaveEach(HaveField("Status", reports.Passed)))
	}
}
