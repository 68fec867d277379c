package bottest_test

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

func breaks(rule, cause string) types.GomegaMatcher {
	return And(HaveField("Rule", rule), HaveField("Cause", ContainSubstring(cause)))
}

var _ = Describe("An ordinary bot for Node.js", Label("libraries"), Ordered, ContinueOnFailure, func() {
	var folder string

	BeforeAll(func(ctx context.Context) {
		if os.Getenv("CONFORM_TEST_LIBRARIES") == "" {
			Skip("it installs packages from npm, so it runs only when CONFORM_TEST_LIBRARIES is set")
		}
		needs.Program(GinkgoT(), "node")
		needs.Program(GinkgoT(), "npm")
		folder = GinkgoT().TempDir()
		Expect(os.CopyFS(folder, os.DirFS("testdata"))).To(Succeed())
		install := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
		install.Dir, install.Stdout, install.Stderr = folder, GinkgoWriter, GinkgoWriter
		Expect(install.Run()).To(Succeed())
	})

	run := func(ctx context.Context, platform, webhook, focus string, words ...string) *reports.Report {
		GinkgoHelper()
		bot, err := launcher.PrepareBot(ctx, folder, launcher.BotOptions{Options: launcher.Options{Platform: platform}, Command: append([]string{"node"}, words...)})
		Expect(err).NotTo(HaveOccurred())
		defer bot.Close()
		options := conformance.Options{Platform: platform, Focus: regexp.MustCompile("^bot/short/direct/(" + focus + ")$"), Patience: 2 * time.Second}
		report, err := conformance.RunBot(ctx, bot, conformance.BotOptions{Options: options, Webhook: webhook})
		Expect(err).NotTo(HaveOccurred())
		Expect(reports.WriteTerminal(GinkgoWriter, report, false)).To(Succeed())
		return report
	}

	It("on grammY exits when a post fails, and logs its token", func(ctx context.Context) {
		report := run(ctx, "telegram", "", "close-after@post", "grammy.mjs")
		Expect(report.Failures).To(ConsistOf(breaks("delivery.settles", "ends the process")))
		Expect(report.Warnings).To(ConsistOf(breaks("secret.no-leak", "log line")))
	})

	It("on Bolt loses an answer in a crash, since it acknowledges first", func(ctx context.Context) {
		Expect(run(ctx, "slack", "", "crash-before-post", "bolt.mjs").Failures).To(ConsistOf(breaks("inbound.no-loss", "acknowledged before")))
	})

	It("on Bolt's HTTP receiver repeats a post that has landed", func(ctx context.Context) {
		Expect(run(ctx, "slack", "/slack/events", "close-after@post", "bolt.mjs", "http").Failures).To(ConsistOf(breaks("delivery.no-duplicate", "may have landed")))
	})

	DescribeTable("gets the model's words by each call of OpenAI's client", func(ctx context.Context, way string) {
		report := run(ctx, "telegram", "", "clean", "openai.mjs", way)
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Certificate.Bot.Answer).To(ContainSubstring("known by the model's words"))
	},
		Entry("at OPENAI_BASE_URL", "pointed"),
		Entry("at the hard-coded host", "hosted"),
	)
})
