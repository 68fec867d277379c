package reports_test

import (
	"os"

	"github.com/conform/conform/reports"
)

func ExampleWriteTerminal() {
	// conformance.Run makes a report, and encoding/json reads a saved one.
	report := &reports.Report{
		Verdict: reports.Certified,
		Summary: reports.Summary{Passed: 600},
		Stats:   reports.Stats{Cases: 600, Crashes: 400, Kills: 9, DurationMs: 3200},
		Certificate: reports.Certificate{
			Adapter: "pocket", Platform: "matrix", ConformVersion: "0.1.0", Seed: 1, Guarantee: reports.ExactlyOnce,
			Kinds: []reports.KindGuarantee{{Kind: "text", Guarantee: reports.ExactlyOnce, Reason: "a lost send is repeated under its key"}},
		},
	}
	if err := reports.WriteTerminal(os.Stdout, report, false); err != nil {
		panic(err)
	}
	// Output:
	// pocket on matrix  (conform 0.1.0, seed 1)
	//   text          exactly-once   a lost send is repeated under its key
	//
	// 600 cases in 3.2s, with 400 crashes in 9 kills
	// 600 passed
	// CERTIFIED  exactly-once for text
}
