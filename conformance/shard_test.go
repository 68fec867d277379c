package conformance_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// shardsOf gives each shard's report, as it is read back from its file.
func shardsOf(subject crashsim.Subject, options conformance.Options, count int) (shards []*reports.Report) {
	GinkgoHelper()
	for index := count; index > 0; index-- {
		options.Shard = conformance.Shard{Index: index, Count: count}
		written, err := json.Marshal(run(subject, options))
		Expect(err).NotTo(HaveOccurred())
		path := filepath.Join(GinkgoT().TempDir(), "shard.json")
		Expect(os.WriteFile(path, written, 0o600)).To(Succeed())
		read, err := reports.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		shards = append(shards, read)
	}
	return shards
}

// timeless is a report as JSON, without what no two runs have in common.
func timeless(report *reports.Report) string {
	GinkgoHelper()
	report.Stats.DurationMs, report.Stats.Kills = 0, 0
	for i, f := range report.Failures {
		Expect(f.Timeline).NotTo(BeEmpty(), f.Case)
		report.Failures[i].Timeline, report.Failures[i].Chat = nil, nil
	}
	written, err := json.Marshal(report)
	Expect(err).NotTo(HaveOccurred())
	return string(written)
}

var _ = Describe("Shards", func() {
	some := conformance.Options{
		Focus: regexp.MustCompile(`^(send/(short|several|card)|repeat/short|inbound/short)/\w+/[cr]|^random/`), Schedules: 24,
		ReplayCommand: func(what string) string { return "replay " + what },
		SavePlan:      func(id string, _ []byte) string { return id + ".json" },
	}
	retries := qatest.Channel{Start: qatest.Wrapping(retrying)}.Subject

	It("merge into the report of the whole run, for an adapter with failures", func() {
		whole := run(retries(), some)
		Expect(whole.Cases).To(ContainElement(HaveField("Plan", Not(BeEmpty()))))
		merged, err := conformance.Merge(shardsOf(retries(), some, 3), conformance.Gate{})
		Expect(err).NotTo(HaveOccurred())
		Expect(timeless(merged)).To(MatchJSON(timeless(whole)))
	})

	It("are about as large as each other, and merge into the certificate of a sound adapter", func() {
		options := conformance.Options{Focus: regexp.MustCompile(`^send/(short|image|card)/\w+/(clean|close-after)`)}
		whole, shards := run(builtinQA(), options), shardsOf(builtinQA(), options, 2)
		merged, err := conformance.Merge(shards, conformance.Gate{})
		Expect(err).NotTo(HaveOccurred())
		Expect(timeless(merged)).To(MatchJSON(timeless(whole)))
		Expect(shards).To(HaveEach(HaveField("Stats.Cases", BeNumerically("~", whole.Stats.Cases/2, whole.Stats.Cases/4))))
	})

	It("show a known cause that has spread by a new case, with its timeline", func() {
		sends := conformance.Options{Focus: regexp.MustCompile(`^send/s\w+/\w+/cl`)}
		sends.Gate.Baseline = fileWith(`{"formatVersion": 1, "platform": "qa", "knownFailures": [{"rule": "delivery.no-duplicate",
			"cause": "the adapter or its SDK retries a request that may have landed", "stories": ["send/short/direct"]}]}`)
		whole := run(retries(), sends)
		Expect(whole.Failures).To(HaveExactElements(
			And(HaveField("Known", false), HaveField("Case", Not(HavePrefix("send/short/direct/")))),
			And(HaveField("Known", true), HaveField("Case", lostAnswer)),
		))
		merged, err := conformance.Merge(shardsOf(retries(), sends, 2), sends.Gate)
		Expect(err).NotTo(HaveOccurred())
		Expect(timeless(merged)).To(MatchJSON(timeless(whole)))
	})

	// People keep their reports, so that file must never change.
	It("in format 1 still merge", func() {
		shard, err := reports.ReadFile("testdata/shard-format-1.json")
		Expect(err).NotTo(HaveOccurred())
		merged, err := conformance.Merge([]*reports.Report{shard}, conformance.Gate{})
		Expect(err).NotTo(HaveOccurred())
		Expect(merged).To(And(HaveField("Cases", shard.Cases), HaveField("Certificate.Guarantee", reports.ExactlyOnce)))
	})

	It("of other adapters or options are not merged", func() {
		one := conformance.Options{Focus: regexp.MustCompile(`^send/short/direct/clean`)}
		first := shardsOf(qatest.Channel{}.Subject(), one, 2)[1]
		mergedWith := func(others ...*reports.Report) error {
			_, err := conformance.Merge(slices.Insert(others[:1], 0, first), conformance.Gate{})
			return err
		}
		Expect(mergedWith(shardsOf(builtinQA(), one, 2)...)).To(MatchError(ContainSubstring(`differ in adapter, "qatest" and`)))
		Expect(mergedWith(shardsOf(qatest.Channel{}.Subject(), one, 3)...)).To(MatchError(ContainSubstring("of different runs")))
		one.Schedules = 5
		Expect(mergedWith(shardsOf(qatest.Channel{}.Subject(), one, 2)...)).To(MatchError(ContainSubstring("differ in schedules")))
	})
})

var _ = Describe("An interrupted run", func() {
	It("gives what it had found, and no verdict", func(ctx context.Context) {
		ctx, interrupt := context.WithCancel(ctx)
		defer interrupt()
		report, err := conformance.Run(ctx, qatest.Channel{Start: qatest.Wrapping(func(context.Context, lifecycle.SendRequest, qatest.Send) (parts, error) {
			return parts{{PlatformMessageID: "made up"}}, nil
		})}.Subject(), conformance.Options{Progress: func(int, int) { interrupt() }})
		Expect(err).To(MatchError(context.Canceled))
		Expect(report).To(And(HaveField("Verdict", reports.NoVerdict), HaveField("Interrupted", true), HaveField("Failures", Not(BeEmpty()))))
	})
})
