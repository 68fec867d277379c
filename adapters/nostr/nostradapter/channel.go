package nostradapter

import (
	"context"
	"errors"
	"sync"

	"github.com/nbd-wtf/go-nostr"
	"github.com/nbd-wtf/go-nostr/nip04"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/lines"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// maxText, in bytes, is within what common relays take once it is encrypted.
const maxText = 4000

var layout = units.Layout{FitsText: richtext.FitsIn(maxText, richtext.Bytes, richtext.Text.Plain)}

// Channel opens Nostr accounts. A connection needs relayUrl, and privateKey in hex.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "nostr-reference",
		Platform: "nostr",
		Capabilities: lifecycle.Capabilities{
			Text:     lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true},
			Threads:  lifecycle.ThreadCapabilities{Reply: true},
			Delivery: lifecycle.DeliveryCapabilities{IdempotencyKey: true, ReceiptRequired: true, Direct: true},
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no connection, so it works while the relay is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{privateKey: account.Connection["privateKey"], relayURL: account.Connection["relayUrl"]}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	if err := a.Require("to use Nostr", "relayUrl", "privateKey"); err != nil {
		return nil, err
	} else if !nostr.IsValid32ByteHex(a.privateKey) {
		return nil, errors.New("write the connection's privateKey as 64 hex digits in lower case")
	}
	a.link.Dial, a.link.Hear = a.dial, func(*lines.Conn[struct{}], string) {}
	a.OnClose(a.link.Close)
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	privateKey, relayURL string
	// link is for sending alone, so that an OK never waits behind the engine.
	link lines.Link[struct{}]

	mu sync.Mutex
	// shared is the key for peer, who was the last to be asked for. It is slow to work out.
	peer   string
	shared []byte
}

func (a *adapter) keyFor(peer string) ([]byte, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.shared == nil || a.peer != peer {
		shared, err := nip04.ComputeSharedSecret(peer, a.privateKey)
		if err != nil {
			return nil, err
		}
		a.peer, a.shared = peer, shared
	}
	return a.shared, nil
}
