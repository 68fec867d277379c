package adapters_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

// trial makes a run of something, with the seed and the cases that the options give.
type trial func(conformance.Options) (*reports.Report, error)

// outcome waits for a run to end.
type outcome func() (*reports.Report, error)

// inFolder builds an adapter, and runs it as a child process.
func inFolder(folder, config string) trial {
	return func(options conformance.Options) (*reports.Report, error) {
		adapter, err := launcher.Prepare(context.Background(), folder, launcher.Options{})
		if err != nil {
			return nil, err
		}
		defer adapter.Close()
		options.Config = rawConfig(config)
		return conformance.Run(context.Background(), adapter, options)
	}
}

func rawConfig(config string) json.RawMessage {
	if config == "" {
		return nil
	}
	return json.RawMessage(config)
}

// A whole run keeps the cores busy. A focused one mostly waits.
var (
	wholeRuns   = &batch{running: make(chan struct{}, 2)}
	focusedRuns = &batch{running: make(chan struct{}, 8)}
)

// itRuns adds a spec for each seed. Its run has the default cases whose ids start with prefix,
// and all of them if that is empty or -whole is given. It returns the run on the first seed.
func itRuns(title, prefix string, run trial, check func(*reports.Report)) (first outcome) {
	GinkgoHelper()
	options, runs := conformance.Options{}, wholeRuns
	if prefix != "" && !*whole {
		options, runs = conformance.Options{Focus: regexp.MustCompile("^" + regexp.QuoteMeta(prefix)), Schedules: -1}, focusedRuns
	}
	for i := range *seeds {
		options := options
		options.Seed = i + 1
		result := runs.add(func() (*reports.Report, error) { return run(options) })
		if i == 0 {
			first = result
		}
		It(fmt.Sprintf("%s (seed %d)", title, options.Seed), func() {
			report, err := result()
			Expect(err).NotTo(HaveOccurred())
			GinkgoWriter.Print(terminal(report))
			check(report)
		})
	}
	return first
}

func terminal(report *reports.Report) string {
	var text strings.Builder
	write := reports.WriteTerminal
	if report.Parity != nil {
		write = reports.WriteParity
	}
	Expect(write(&text, report, false)).To(Succeed())
	return text.String()
}

// batch starts all of its runs when the first is asked for, so that their waits overlap.
type batch struct {
	running chan struct{}
	runs    []outcome
	start   sync.Once
}

func (b *batch) add(run outcome) outcome {
	once := sync.OnceValues(func() (*reports.Report, error) {
		b.running <- struct{}{}
		defer func() { <-b.running }()
		return run()
	})
	b.runs = append(b.runs, once)
	return func() (*reports.Report, error) {
		if allSpecsRun() {
			b.start.Do(b.startAll)
		}
		return once()
	}
}

func (b *batch) startAll() {
	for _, run := range b.runs {
		go func() { _, _ = run() }()
	}
}

// allSpecsRun is false if a run that is started early may be one that no spec here asks for.
func allSpecsRun() bool {
	suite, _ := GinkgoConfiguration()
	return len(slices.Concat(suite.FocusStrings, suite.SkipStrings, suite.FocusFiles, suite.SkipFiles)) == 0 &&
		suite.LabelFilter == "" && suite.ParallelTotal == 1
}
