package lifecycle_test

import (
	"context"
	"fmt"
	"log"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

// console is the smallest adapter: it only sends.
type console struct{ lifecycle.Unsupported }

func (console) Send(_ context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	fmt.Printf("to %s: %s\n", request.Message.Target.ID, request.Unit.Payload)
	return []lifecycle.Part{{PlatformMessageID: "42"}}, nil
}

func Example() {
	engine, err := lifecycle.Open(lifecycle.Config{Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	engine.Attach("bot", console{}, lifecycle.Capabilities{})

	request := lifecycle.Request{Message: lifecycle.Message{
		ID:        "greeting",
		AccountID: "bot",
		Target:    lifecycle.Target{Kind: lifecycle.TargetDirect, ID: "alice"},
		Payloads:  []lifecycle.Payload{{Text: "hello"}},
	}}
	// The second call finds the first one's receipt.
	for range 2 {
		receipt, err := engine.Send(context.Background(), request)
		fmt.Println(receipt.PrimaryPlatformMessageID, err)
	}
	// Output:
	// to alice: {"text":"hello"}
	// 42 <nil>
	// 42 <nil>
}
