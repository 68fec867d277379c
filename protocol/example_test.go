package protocol_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// tiny is a channel and its adapter. As a program, it would call protocol.Main(tiny{}).
type tiny struct{ lifecycle.Unsupported }

func (tiny) Describe() lifecycle.Description { return lifecycle.Description{Name: "tiny"} }

func (tiny) Open(context.Context, lifecycle.Account) (lifecycle.Adapter, error) { return tiny{}, nil }

func (tiny) Send(context.Context, lifecycle.SendRequest) ([]lifecycle.Part, error) {
	return []lifecycle.Part{{PlatformMessageID: "42"}}, nil
}

func Example() {
	ctx := context.Background()
	near, far := net.Pipe()
	go func() { _ = protocol.Serve(ctx, tiny{}, far, far) }()

	client, err := protocol.Connect(ctx, near, near, protocol.Options{})
	if err != nil {
		log.Fatal(err)
	}
	adapter, err := client.Open(ctx, lifecycle.Account{ID: "a1"})
	if err != nil {
		log.Fatal(err)
	}
	defer near.Close()

	parts, err := adapter.Send(ctx, lifecycle.SendRequest{})
	if err == nil {
		fmt.Println(client.Describe().Name, "sent message", parts[0].PlatformMessageID)
	}
	// Output: tiny sent message 42
}
