package parity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/conform/conform/conformance/parity"
	"github.com/conform/conform/launcher"
)

func ExampleRun() {
	ctx := context.Background()
	adapter, err := launcher.Prepare(ctx, "builtin:qa", launcher.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer adapter.Close()

	report, err := parity.Run(ctx, adapter, parity.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(report.Parity.Answer)
	for _, condition := range report.Parity.Conditions {
		fmt.Println(condition.ID, condition.State)
	}
	// Output:
	// Safe to switch durability on: exactly-once for text, media, voice, card.
	// rendering met
	// local-effects met
	// receipts met
	// prepared met
	// fallback met
	// one-intent met
}
