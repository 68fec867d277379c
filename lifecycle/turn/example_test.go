package turn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
	"github.com/conform/conform/lifecycle/turn"
)

func Example() {
	engine, err := lifecycle.Open(lifecycle.Config{Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	// This adapter answers with the name of the path that a message took.
	adapter := &twoPaths{}
	capabilities := lifecycle.Capabilities{Delivery: lifecycle.DeliveryCapabilities{Direct: true}}
	engine.Attach("bot", adapter, capabilities)
	channel := turn.Channel{Engine: engine, Adapter: adapter, Capabilities: capabilities, Durable: true}

	// It has not declared silence, so a silent final keeps to its direct path.
	for _, silent := range []bool{false, true} {
		parts, err := channel.Deliver(context.Background(), lifecycle.Request{Message: lifecycle.Message{
			ID:        fmt.Sprint("final-", silent),
			AccountID: "bot",
			Target:    lifecycle.Target{Kind: lifecycle.TargetDirect, ID: "alice"},
			Payloads:  []lifecycle.Payload{{Text: "pong"}},
			Silent:    silent,
		}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(parts[0].PlatformMessageID)
	}
	// Output:
	// durable
	// direct
}
