package conformance_test

import (
	"context"
	"fmt"
	"log"
	"regexp"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
)

func ExampleRun() {
	ctx := context.Background()
	adapter, err := launcher.Prepare(ctx, "builtin:qa", launcher.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer adapter.Close()

	report, err := conformance.Run(ctx, adapter, conformance.Options{Focus: regexp.MustCompile(`^send/short/direct/crash`)})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(report.Verdict, report.Certificate.Guarantee)
	// Output: certified exactly-once
}
