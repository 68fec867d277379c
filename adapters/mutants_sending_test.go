package adapters_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var sendingMutants = map[string]variant{
	"content.chunks": {name: "cuts plain text at a fixed length", of: telegram, focus: "send/long-links/direct/clean",
		render: changingPayloads(func(_ bool, payloads []lifecycle.Payload) (cut []lifecycle.Payload) {
			for _, p := range payloads {
				for p.Format == lifecycle.Plain && len(p.Attachments) == 0 && len([]rune(p.Text)) > 4096 {
					runes := []rune(p.Text)
					cut, p.Text = append(cut, lifecycle.Payload{Text: string(runes[:4096])}), string(runes[4096:])
				}
				cut = append(cut, p)
			}
			return cut
		})},

	"content.stays-text": {name: "reads plain text as markdown", of: slack, focus: "send/plain-markup/direct/clean",
		render: changingPayloads(func(_ bool, payloads []lifecycle.Payload) []lifecycle.Payload {
			for i := range payloads {
				payloads[i].Format = lifecycle.Markdown
			}
			return payloads
		})},

	"content.whole": {name: "drops a character at the start of each later chunk", of: matrix, focus: "send/long-text/direct/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			changeContent(&r.Unit, func(c *units.Content) {
				if r.Unit.Index > 0 && len(c.Text) > 500 {
					c.Text = string([]rune(c.Text)[1:])
				}
			})
		})},

	"delivery.no-duplicate": {name: "tries once more when an answer is lost", of: telegram, focus: "send/short/direct/close-after",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			if err != nil && lifecycle.FailureOf(err).Sent == lifecycle.SentMaybe {
				return a.Send(ctx, r)
			}
			return sent, err
		}},

	"delivery.no-loss": {name: "takes Slack's 200 with ok: false for success", of: slack, focus: "send/short/direct/error-",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			if err != nil && lifecycle.FailureOf(err).Kind == lifecycle.KindAuth {
				return nil, nil
			}
			return sent, err
		}},

	"delivery.order": {name: "posts the pieces of a message side by side", of: matrix, focus: "send/several/direct/slow", render: renderAsOne,
		declare: func(c *lifecycle.Capabilities) { c.Delivery.Fallback = false },
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			requests := pieces(r)
			sent, errs := make([]parts, len(requests)), make([]error, len(requests))
			var posting sync.WaitGroup
			for i, piece := range requests {
				posting.Go(func() { sent[i], errs[i] = a.Send(ctx, piece) })
			}
			posting.Wait()
			if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
				lifecycle.FailureOf(errs[i]).Parts = slices.Concat(sent...)
				return nil, errs[i]
			}
			return slices.Concat(sent...), nil
		}},

	"delivery.settles": {name: "never answers once it has been blocked", of: telegram, focus: "send/short/direct/error-blocked", patience: 4 * time.Second,
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			if err != nil && strings.Contains(err.Error(), "blocked") {
				<-ctx.Done()
			}
			return sent, err
		}},

	"failure.kind": {name: "calls a lack of rights transient", of: matrix, focus: "send/short/direct/error-",
		send: changingFailure(func(_ *account, f *lifecycle.Failure) {
			if f.Kind == lifecycle.KindPermission {
				f.Kind = lifecycle.KindTransient
			}
		})},

	"failure.no-storm": {name: "repeats a send until it gets an answer", of: matrix, focus: "send/short/direct/outage",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			for {
				if sent, err := a.Send(ctx, r); err == nil || lifecycle.FailureOf(err).Sent == lifecycle.SentNo || ctx.Err() != nil {
					return sent, err
				}
			}
		}},

	"failure.not-sent": {name: "says of every error that nothing was sent", of: slack, focus: "send/short/direct/close-after",
		send: changingFailure(func(_ *account, f *lifecycle.Failure) { f.Sent = lifecycle.SentNo })},

	"failure.retry-after": {name: "caps a wait at a minute", of: telegram, focus: "send/short/direct/rate-limit",
		send: changingFailure(func(_ *account, f *lifecycle.Failure) { f.RetryAfterMs = min(f.RetryAfterMs, 60_000) })},

	"fallback.complete": {name: "leaves the last of several payloads out of a fallback", of: telegram, focus: "send/several-markdown/room/",
		render: changingPayloads(func(fallback bool, payloads []lifecycle.Payload) []lifecycle.Payload {
			if fallback && len(payloads) > 1 {
				return payloads[:len(payloads)-1]
			}
			return payloads
		})},

	"fallback.only-on-refusal": {name: "sends the plain form after any error", of: telegram, focus: "send/markdown/direct/close-after",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			if content, _ := units.Read(r.Unit); err == nil || content.Markup == "" {
				return sent, err
			}
			changeContent(&r.Unit, func(c *units.Content) { c.Markup = "" })
			return a.Send(ctx, r)
		}},

	"idempotency.distinct-keys": {name: "uses the message's id as the key of every chunk", of: matrix, focus: "send/several/direct/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey = r.Message.ID })},

	"idempotency.stable-key": {name: "puts the attempt into the key", of: matrix, focus: "send/short/direct/close-after",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey += strconv.Itoa(r.Attempt) })},

	"protocol.valid": {name: "declares a reconcile that it lacks", of: telegram, focus: "send/short/direct/close-after",
		declare: func(c *lifecycle.Capabilities) { c.Delivery.Reconcile = true }},

	"receipt.complete": {name: "names only the last message of a chunked send", of: telegram, focus: "send/several/direct/clean", render: renderAsOne,
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := sendEach(ctx, a, r)
			return sent[max(0, len(sent)-1):], err
		}},

	"receipt.real": {name: "passes Slack's timestamps through a float", of: slack, focus: "send/long-text/",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			for i, part := range sent {
				if number, err := strconv.ParseFloat(part.PlatformMessageID, 64); err == nil {
					sent[i].PlatformMessageID = strconv.FormatFloat(number, 'f', -1, 64)
				}
			}
			return sent, err
		}},

	"receipt.usable": {name: "edits only what it remembers sending", of: matrix, focus: "edit/short/direct/clean",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			sent, err := a.Send(ctx, r)
			for _, part := range sent {
				a.memory.Store(part.PlatformMessageID, true)
			}
			return sent, err
		},
		edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
			if _, known := a.memory.Load(r.Part.PlatformMessageID); !known {
				return nil, units.Invalid("unknown message")
			}
			return a.Edit(ctx, r)
		}},

	"reconcile.truthful": {name: "takes a failed look-up for absence", of: slack, focus: "look-up/short/direct/crash-after",
		reconcile: func(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
			if finding, err := a.Reconcile(ctx, r); err == nil {
				return finding, nil
			}
			return lifecycle.Finding{Status: lifecycle.FoundNothing}, nil
		}},

	"routing.reply": {name: "leaves the reply target off a file", of: matrix, focus: "send/image/reply/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			if r.Unit.Kind == lifecycle.UnitMedia {
				r.Message.Relation = nil
			}
		})},

	"routing.silent": {name: "forgets silence in a topic", of: telegram, focus: "send/short/silent-thread-reply/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) { r.Message.Silent = r.Message.Silent && r.Message.ThreadID() == "" })},

	"routing.target": {name: "keeps the first chat that it sent to", of: slack, focus: "sequence/short/direct/",
		send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
			chat, _ := a.memory.LoadOrStore("chat", r.Message.Target.ID)
			r.Message.Target.ID = chat.(string)
			return a.Send(ctx, r)
		}},

	"routing.thread": {name: "leaves the topic off an image", of: telegram, focus: "send/image/thread/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			if r.Unit.Kind == lifecycle.UnitMedia {
				r.Message.Target.ThreadID = ""
			}
		})},

	"secret.no-leak": {name: "quotes the URL in a transport error", of: telegram, focus: "send/short/direct/close-after",
		send: changingFailure(func(a *account, f *lifecycle.Failure) {
			if f.Sent == lifecycle.SentMaybe {
				f.Message = "Post /bot" + a.settings.Connection.Token() + "/sendMessage: " + f.Message
			}
		})},
}
