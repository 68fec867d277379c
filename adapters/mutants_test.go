package adapters_test

import (
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/reports"
)

// mutants holds, for each rule, a reference adapter with one defect that breaks it.
func mutants() map[string]variant {
	all := maps.Clone(sendingMutants)
	maps.Copy(all, receivingMutants)
	maps.Copy(all, liveMutants)
	return all
}

// expectFinding wants it first in a focused run. A whole run may meet the defect elsewhere sooner.
func expectFinding(findings []reports.Finding, rule, cause string) {
	GinkgoHelper()
	var named []string
	for _, finding := range findings {
		named = append(named, finding.Rule+": "+finding.Cause)
	}
	if !*whole {
		named = named[:min(1, len(named))]
	}
	Expect(named).To(ContainElement(And(HavePrefix(rule+": "), ContainSubstring(cause))))
}

var _ = Describe("the default run", func() {
	It("has a mutant for every rule, and for nothing else", func() {
		var ids []string
		for _, rule := range rules.All() {
			ids = append(ids, rule.ID)
		}
		Expect(slices.Collect(maps.Keys(mutants()))).To(ConsistOf(ids))
	})

	for _, rule := range rules.ByID() {
		mutant, exists := mutants()[rule.ID]
		if !exists {
			continue
		}
		itRuns("names "+rule.ID+" first for an adapter that "+mutant.name, mutant.focus, mutant.certify, func(report *reports.Report) {
			Expect(report.Undecided).To(BeEmpty())
			findings, verdict := report.Failures, reports.Broken
			if rule.Should {
				findings, verdict = report.Warnings, reports.Certified
			}
			Expect(findings).NotTo(BeEmpty())
			Expect(findings[0].Rule).To(Equal(rule.ID), findings[0].Case+": "+findings[0].Message)
			Expect(report.Verdict).To(Equal(verdict))
			if !rule.Should {
				Expect(findings[0].Timeline).NotTo(BeEmpty())
			}
			if strings.HasPrefix(rule.ID, "delivery.") {
				Expect(report.Certificate.Guarantee).To(Equal(reports.None))
			}
			if strings.HasPrefix(rule.ID, "inbound.") {
				Expect(report.Certificate.Inbound.Guarantee).To(Equal(reports.None))
			}
		})
	}
})
