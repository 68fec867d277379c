package matrixadapter

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
	"unicode/utf8"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/id"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText, in code points, is a size that reads well.
	maxText = 4000
	// An event holds 65,536 bytes of JSON, and an edit may carry both forms of
	// its text twice.
	maxTextBytes = 30_000
	// Synapse remembers a transaction id for 24 hours.
	keyWindow = 23 * time.Hour
	// An edit notifies no one, so a preview this old gives way to a new message.
	staleAfter = time.Minute
)

var layout = units.Layout{Markup: html, FitsText: fits, FitsCaption: fits, Voice: true}

func html(text richtext.Text) string { return text.HTML("<br>") }

func fits(text richtext.Text) bool {
	plain := text.Plain()
	if utf8.RuneCountInString(plain) > maxText {
		return false
	}
	forms := []string{plain}
	if text.Formatted() {
		forms = append(forms, html(text))
	}
	encoded, err := json.Marshal(forms)
	return err == nil && len(encoded) <= maxTextBytes
}

// Channel opens Matrix accounts. A connection needs baseUrl, token and userId. No
// event says that a bot sent it, so bots lists their user ids, with commas between.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "matrix-reference",
		Platform: "matrix",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Threads:     lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{
				IdempotencyKey: true, IdempotencyWindowMs: keyWindow.Milliseconds(),
				RetryAfter: true, ReceiptRequired: true, Silent: true, Fallback: true, Direct: true,
			},
			Origin:  lifecycle.OriginNative,
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open waits for no request, so it works while the homeserver is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	connection := account.Connection
	api, err := mautrix.NewClient(connection.BaseURL(), id.UserID(connection["userId"]), connection.Token())
	if err != nil {
		return nil, fmt.Errorf("opening the Matrix account: %w", err)
	}
	a := &adapter{api: api}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	api.Client = a.Client
	return a.Start(ctx, a.sync)
}

type adapter struct {
	*base.Adapter
	api *mautrix.Client
}
