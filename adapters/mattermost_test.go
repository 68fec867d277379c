package adapters_test

import (
	"bytes"
	"context"
	"net/http"

	"github.com/conform/conform/adapters/mattermost/mattermostadapter"
	"github.com/conform/conform/lifecycle"
)

func mattermost(c *http.Client) lifecycle.Channel { return mattermostadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of:   mattermost,
	text: exactly, because: "the same key", media: exactly, inbound: exactly, origin: lifecycle.OriginNative,
	parity: "exactly-once for text, media", conditions: 3,
	shows: []shown{
		{"One draft post takes each update, and an edit turns it into the final", "live/short/direct/clean live/short/thread/clean"},
		{"A status line stands in that draft until the answer replaces it", "progress/short/direct/*"},
		{"A final that the draft cannot hold, or whose draft is gone, is sent afresh", "live/image/direct/clean live-removed/short/direct/clean"},
		{"What is written while the bot is down is answered after its restart", "inbound/short/direct/busy-crash*"},
	},
	mutants: []mutant{
		{"live.no-orphan", "preview", variant{name: "posts each update of a draft as a new post", of: mattermost, focus: "progress/short/direct/clean",
			edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
				return a.Send(ctx, lifecycle.SendRequest{Message: r.Message, Unit: r.Unit, IdempotencyKey: r.IdempotencyKey})
			}}},
	},
	bugs: []bug{
		{"B61", "An answer inside a thread gives the post that it answers as `root_id`, and is refused",
			"https://github.com/NousResearch/hermes-agent/pull/6617",
			"delivery.no-loss", "a request that the platform refuses", variant{
				name: "takes the answered post for the root", of: mattermost, focus: "send/short/thread-reply/clean",
				send: changingRequest(func(r *lifecycle.SendRequest) {
					if replyTo := r.Message.ReplyToID(); replyTo != "" {
						r.Message.Target.ThreadID = replyTo
					}
				})}},

		{"B62", "What is written while the socket is down is never fetched",
			"https://github.com/ChrisRomp/copilot-bridge/issues/14",
			"inbound.no-loss", "after its connection breaks", variant{
				name: "does not catch up after it reconnects", of: mattermost, focus: "inbound/short/direct/reset-before@offer",
				wire: changingAnswer("channels", func(body []byte) []byte { return bytes.ReplaceAll(body, []byte("last_post_at"), []byte("unread")) })}},
	},
})
