package adapters_test

import (
	"context"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

var _ = Describe("An ordinary bot on go-telegram/bot", func() {
	It("loses an answer in a crash, since it acknowledges first, and drops one at a rate limit", func(ctx context.Context) {
		bot, err := launcher.PrepareBot(ctx, "testdata/echobot", launcher.BotOptions{Options: launcher.Options{Platform: "telegram"}})
		Expect(err).NotTo(HaveOccurred())
		defer bot.Close()

		options := conformance.Options{Platform: "telegram", Focus: regexp.MustCompile("^bot/short/direct/rate-limit@post"), Patience: time.Second}
		report, err := conformance.RunBot(ctx, bot, conformance.BotOptions{Options: options})
		Expect(err).NotTo(HaveOccurred())
		Expect(reports.WriteTerminal(GinkgoWriter, report, false)).To(Succeed())
		Expect(report.Failures).To(ConsistOf(
			And(HaveField("Rule", "inbound.no-loss"), HaveField("Cause", ContainSubstring("acknowledged before it is answered"))),
			And(HaveField("Rule", "delivery.no-loss"), HaveField("Cause", ContainSubstring("would have passed"))),
		))
	})
})
