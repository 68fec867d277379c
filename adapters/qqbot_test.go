package adapters_test

import (
	"context"
	"net/http"

	"github.com/conform/conform/adapters/qqbot/qqbotadapter"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func qqbot(c *http.Client) lifecycle.Channel { return qqbotadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: qqbot, quick: "stream-timed-out/",
	text: atMost, because: "no idempotency key", media: atMost, inbound: exactly,
	parity: "at-most-once for text", conditions: 5,
	shows: []shown{
		{"An answer in a direct chat is written as a stream", "stream/short/direct-reply/* stream-answer/short/direct-reply/clean"},
		{"A stream that has timed out gives way to one final with all the text", "stream-timed-out/short/direct-reply/*"},
		{"Images, files and voice go as media of their own types, and never as tags in the text", "send/image/room/clean send/file/direct/clean send/voice/direct/clean"},
	},
	mutants: []mutant{
		{"live.one-final", "is skipped", variant{name: "takes a stream that has timed out for the final", of: qqbot, focus: "stream-timed-out/short/direct-reply/clean",
			finalizeStream: func(ctx context.Context, a *account, r lifecycle.StreamRequest) (parts, error) {
				if sent, err := a.FinalizeStream(ctx, r); err == nil {
					return sent, nil
				}
				s, err := units.ReadStream[struct{ ID string }](r)
				return parts{{PlatformMessageID: s.ID}}, err
			}}},

		{"live.no-orphan", "leaves a preview", variant{name: "does not recall a stream while it still can", of: qqbot, focus: "stream-cancelled/short/direct-reply/clean",
			cancelStream: func(context.Context, *account, lifecycle.StreamRequest) error { return nil }}},

		{"content.whole", "markup reaches", variant{name: "leaves a voice note in the text as its media tag", of: qqbot, focus: "send/voice/direct/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) {
				changeContent(&r.Unit, func(c *units.Content) {
					if c.File != nil {
						*c = units.Content{Text: "<qqvoice>" + c.File.Name + "</qqvoice>"}
					}
				})
			})}},
	},
})
