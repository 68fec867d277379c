package discordadapter

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// maxText is in code points as they are sent, with markers, fences and backslashes.
	maxText = 2000
	// Discord promises to remember a nonce for a few minutes.
	nonceWindow = 2 * time.Minute
	staleAfter  = time.Minute
)

var layout = units.Layout{Markup: markdown, FitsText: fits, FitsCaption: fits, FitsCard: fits, Voice: true}

func fits(text richtext.Text) bool {
	within := func(content string) bool { return utf8.RuneCountInString(content) <= maxText }
	plain := text.Plain()
	return within(plain) && within(escape(plain)) && (!text.Formatted() || within(markdown(text)))
}

// Channel opens Discord bots. A connection needs baseUrl and token. To receive, a bot must
// have been granted the message content intent.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "discord-reference",
		Platform: "discord",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, NativeThread: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{
				IdempotencyKey: true, IdempotencyWindowMs: nonceWindow.Milliseconds(),
				RetryAfter: true, ReceiptRequired: true, Silent: true, Fallback: true, Direct: true, Prepared: true,
			},
			Origin:  lifecycle.OriginRegistry,
			Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterRecord}},
		},
	}
}

// Open works while Discord is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	api, err := discordgo.New("Bot " + account.Connection.Token())
	if err != nil {
		return nil, fmt.Errorf("opening the Discord bot: %w", err)
	}
	a := &adapter{api: api}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	api.Client, api.MaxRestRetries, api.ShouldRetryOnRateLimit = a.Client, 0, false
	return a.Start(ctx, a.receive)
}

type adapter struct {
	*base.Adapter
	api *discordgo.Session
}

// Render gives the text of a voice note a message of its own, since Discord takes none beside it.
func (*adapter) Render(_ context.Context, request lifecycle.RenderRequest) (lifecycle.Batch, error) {
	var payloads []lifecycle.Payload
	for _, payload := range request.Message.Payloads {
		if slices.ContainsFunc(payload.Attachments, isVoice) {
			payloads = append(payloads, lifecycle.Payload{Attachments: payload.Attachments})
			payload.Attachments = nil
		}
		payloads = append(payloads, payload)
	}
	request.Message.Payloads = payloads
	return layout.Render(request)
}

func isVoice(file lifecycle.Attachment) bool { return file.Kind == lifecycle.AttachmentVoice }

// Deliver posts nothing by itself, so a final is as durable here as on any other path.
func (a *adapter) Deliver(ctx context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	receipt, err := a.Account.Gateway.Submit(ctx, request.Message)
	if err != nil {
		failure := *lifecycle.FailureOf(err)
		failure.Parts = receipt.Parts
		return nil, &failure
	}
	return receipt.Parts, nil
}
