package main

import (
	"context"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

func TestBot(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "example bot")
}

var _ = It("is certified on each of its platforms", func(ctx context.Context) {
	bot, err := launcher.PrepareBot(ctx, ".", launcher.BotOptions{Options: launcher.Options{Platform: "telegram"}})
	Expect(err).NotTo(HaveOccurred())
	defer bot.Close()

	var runs sync.WaitGroup
	for platform, guarantee := range map[string]reports.Guarantee{"telegram": reports.AtMostOnce, "matrix": reports.ExactlyOnce} {
		runs.Go(func() {
			defer GinkgoRecover()
			report, err := conformance.RunBot(ctx, bot, conformance.BotOptions{Options: conformance.Options{Platform: platform}})
			Expect(err).NotTo(HaveOccurred())
			Expect(reports.WriteTerminal(GinkgoWriter, report, false)).To(Succeed())
			Expect(report.Summary).To(Equal(reports.Summary{Passed: report.Stats.Cases}))
			Expect(report.Warnings).To(BeEmpty())
			Expect(report.Certificate.Guarantee).To(Equal(guarantee))
		})
	}
	runs.Wait()
})
