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

func ExampleEngine_Receive() {
	ctx := context.Background()
	engine, err := lifecycle.Open(lifecycle.Config{
		Store: memstore.New(),
		Handler: func(ctx context.Context, d *lifecycle.Dispatch) error {
			_, err := d.Send(ctx, d.Answer(lifecycle.Payload{Text: "you said " + d.Text()}))
			return err
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	engine.Attach("bot", console{}, lifecycle.Capabilities{})

	event := lifecycle.Event{Message: lifecycle.Message{
		ID:        "41",
		AccountID: "bot",
		Target:    lifecycle.Target{Kind: lifecycle.TargetDirect, ID: "alice"},
		Payloads:  []lifecycle.Payload{{Text: "ping"}},
	}}
	// The platform offers the event twice. Either answer allows it to be acknowledged.
	for range 2 {
		fmt.Println(engine.Receive(ctx, event))
	}
	if err := engine.Drain(ctx); err != nil {
		log.Fatal(err)
	}
	// Output:
	// dispatched <nil>
	// duplicate <nil>
	// to alice: {"text":"you said ping"}
}

// editor is a console that can also change and remove its messages.
type editor struct{ console }

func (editor) Edit(_ context.Context, request lifecycle.EditRequest) ([]lifecycle.Part, error) {
	fmt.Printf("edit %s: %s\n", request.Part.PlatformMessageID, request.Unit.Payload)
	return []lifecycle.Part{request.Part}, nil
}

func (editor) Delete(_ context.Context, request lifecycle.DeleteRequest) error {
	fmt.Println("delete", request.Part.PlatformMessageID)
	return nil
}

func ExampleEngine_Begin() {
	ctx := context.Background()
	engine, err := lifecycle.Open(lifecycle.Config{Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	engine.Attach("bot", editor{}, lifecycle.Capabilities{Live: lifecycle.LiveCapabilities{Edit: true, Delete: true}})

	live, err := engine.Begin(lifecycle.LiveRequest{Request: lifecycle.Request{Message: lifecycle.Message{
		ID:        "answer",
		AccountID: "bot",
		Target:    lifecycle.Target{Kind: lifecycle.TargetDirect, ID: "alice"},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	live.Update("It")
	live.Update("It is")
	// Under Run, the latest text shows without this.
	if err := live.Flush(ctx); err != nil {
		log.Fatal(err)
	}
	receipt, err := live.Finalize(ctx, lifecycle.Message{Payloads: []lifecycle.Payload{{Text: "It is noon."}}})
	fmt.Println(receipt.PrimaryPlatformMessageID, err)
	// Output:
	// to alice: {"text":"It is"}
	// edit 42: {"text":"It is noon."}
	// 42 <nil>
}
