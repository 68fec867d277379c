package adapters_test

import (
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func expectCertified(report *reports.Report) {
	GinkgoHelper()
	Expect(report.Failures).To(BeEmpty())
	Expect(report.Undecided).To(BeEmpty())
	Expect(report.Warnings).To(BeEmpty())
	for _, c := range report.Cases {
		if c.Status == reports.Passed {
			Expect(c.Reason).To(BeEmpty(), c.ID)
		}
	}
	Expect(report.Verdict).To(Equal(reports.Certified))
}

var caseID = regexp.MustCompile("`([^`]+)`")

// expectChannelShown looks up the cases that docs/channels.md gives for the report's platform.
func expectChannelShown(report *reports.Report) {
	GinkgoHelper()
	rows := tableRows("channels.md")
	Expect(rows).To(ContainElement(ContainElement(WithTransform(strings.ToLower, Equal(report.Certificate.Platform)))))
	for _, row := range rows {
		if row[0] != "all" && strings.ToLower(row[0]) != report.Certificate.Platform {
			continue
		}
		ids := caseID.FindAllStringSubmatch(row[2], -1)
		Expect(ids).NotTo(BeEmpty(), row[1])
		for _, id := range ids {
			prefix, many := strings.CutSuffix(id[1], "*")
			cases := slices.DeleteFunc(slices.Clone(report.Cases), func(c reports.Case) bool {
				return c.ID != prefix && (!many || !strings.HasPrefix(c.ID, prefix))
			})
			Expect(cases).NotTo(BeEmpty(), "there is no case "+id[1])
			Expect(cases).To(HaveEach(HaveField("Status", reports.Passed)))
		}
	}
}

var _ = Describe("a reference adapter, built and really killed", func() {
	for _, reference := range []struct {
		title, folder, config string
		text, media           reports.Guarantee
		because, origin       string
	}{
		{"is exactly-once on Matrix", "matrix", "", exactly, exactly, "the same key", lifecycle.OriginNative},
		{"is exactly-once on Discord", "discord", "", exactly, exactly, "the same key", lifecycle.OriginRegistry},
		{"is exactly-once for text on Slack", "slack", "", exactly, atMost, "reconciliation", lifecycle.OriginNative},
		{"is the same on Slack by webhook", "slack", byWebhook, exactly, atMost, "reconciliation", lifecycle.OriginNative},
		{"is at-most-once on Telegram", "telegram", "", atMost, atMost, "no adapter can do better", lifecycle.OriginRegistry},
		{"is the same on Telegram by webhook", "telegram", byWebhook, atMost, atMost, "no adapter can do better", lifecycle.OriginRegistry},
	} {
		itRuns(reference.title, "", inFolder(reference.folder, reference.config), func(report *reports.Report) {
			expectCertified(report)
			certificate := report.Certificate
			Expect(certificate.Guarantee).To(Equal(reference.text))
			Expect(certificate.Kinds[0].Reason).To(ContainSubstring(reference.because))
			Expect(certificate.Kinds[1]).To(And(HaveField("Kind", "media"), HaveField("Guarantee", reference.media)))
			Expect(certificate.Origin).To(Equal(reference.origin))
			Expect(certificate.Inbound).To(HaveField("Guarantee", reports.ExactlyOnce))
			Expect(certificate.Capabilities).To(HaveEach(HaveField("State", BeElementOf(reports.StateProven, reports.StateNotDeclared))))
			Expect(report.Stats.Crashes).To(BeNumerically(">=", 500))
			Expect(report.Stats.Kills).To(BeNumerically(">", 0))

			forged := slices.ContainsFunc(report.Cases, func(c reports.Case) bool { return strings.Contains(c.ID, "/forged-") })
			Expect(forged).To(Equal(reference.config == byWebhook), "only a webhook meets forged pushes")
			expectChannelShown(report)
		})
	}
})
