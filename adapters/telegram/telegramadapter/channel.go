package telegramadapter

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Telegram counts code points once markup is parsed, and bytes before that.
const (
	maxText        = 4096
	maxCaption     = 1024
	maxQuote       = 1024
	maxMarkupBytes = 32768
)

// staleAfter is the age at which a preview gives way to a new message, since an edit
// notifies no one and keeps the old time.
const staleAfter = time.Minute

var layout = units.Layout{
	Markup:      html,
	FitsText:    fitsIn(maxText),
	FitsCaption: fitsIn(maxCaption),
	FitsCard:    fitsIn(maxText),
	Voice:       true,
}

func html(text richtext.Text) string { return text.HTML("\n") }

func fitsIn(codePoints int) richtext.Fits {
	return func(text richtext.Text) bool {
		return utf8.RuneCountInString(text.Plain()) <= codePoints && len(html(text)) <= maxMarkupBytes
	}
}

// Channel opens Telegram bots. A connection needs baseUrl and token. An account polls
// for updates, unless its config is {"webhook": true}.
type Channel base.Channel

// Describe declares what the adapter can do.
func (Channel) Describe() lifecycle.Description {
	return lifecycle.Description{
		Name:     "telegram-reference",
		Platform: "telegram",
		Capabilities: lifecycle.Capabilities{
			Text:        lifecycle.TextCapabilities{MaxLength: maxText, Chunking: true, Markdown: true},
			Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
			Cards:       true,
			Threads:     lifecycle.ThreadCapabilities{Reply: true, Quote: true, Topic: true},
			Live: lifecycle.LiveCapabilities{
				Edit: true, Delete: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true,
			},
			Delivery: lifecycle.DeliveryCapabilities{RetryAfter: true, ReceiptRequired: true, Silent: true, Fallback: true, Direct: true},
			Origin:   lifecycle.OriginRegistry,
			Receive:  lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckAfterDurableSend}},
		},
	}
}

// Open waits for no request, so it works while Telegram is down.
func (c Channel) Open(ctx context.Context, account lifecycle.Account) (_ lifecycle.Adapter, err error) {
	a := &adapter{}
	a.Adapter = base.New(a, layout, account, c.HTTPClient)
	a.api, err = bot.New(account.Connection.Token(),
		bot.WithServerURL(account.Connection.BaseURL()),
		bot.WithHTTPClient(a.Client.Timeout, a.Client),
		bot.WithSkipGetMe(),
	)
	if err != nil {
		return nil, fmt.Errorf("opening the Telegram bot: %w", err)
	}
	if listen.WantsWebhook(account) {
		return a.Start(ctx, a.serveWebhook)
	}
	return a.Start(ctx, a.poll)
}

type adapter struct {
	*base.Adapter
	api  *bot.Bot
	self atomic.Pointer[models.User]
}
