package adapters_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/slack-go/slack/slackutilsx"

	"github.com/conform/conform/lifecycle"
)

var receivingMutants = map[string]variant{
	"inbound.ack-order": {name: "keeps Slack waiting until the answer is sent", of: slack, focus: "slow-handler/",
		declare: acknowledging(lifecycle.AckAfterDurableSend)},

	"inbound.authentic": {name: "checks a signature only where there is one", of: slack, config: byWebhook, focus: "inbound/short/direct/forged",
		open: changingPush(func(a *account, header http.Header, body []byte) {
			if header.Get(slackSigner.signature) == "" {
				slackSigner.signNow(a, header, body)
			}
		})},

	"inbound.no-loss": {name: "keeps its sync token only while it runs", of: matrix, focus: "inbound/short/direct/crash-before-offer",
		open: func(_ context.Context, a *account, open func() error) (err error) {
			if a.settings.StateDir, err = os.MkdirTemp(a.settings.StateDir, ""); err != nil {
				return err
			}
			return open()
		}},

	"inbound.normalized": {name: "leaves Slack's escaping in the text", of: slack, focus: "inbound/short/direct/clean",
		inbound: changingEvent(func(e *lifecycle.Event) {
			e.Message.Payloads[0].Text = slackutilsx.EscapeMessage(e.Message.Payloads[0].Text)
		})},

	"inbound.once": {name: "passes an edit on as a new message", of: matrix, focus: "reworded/short/direct/",
		inbound: changingEvent(func(e *lifecycle.Event) {
			if e.Class == lifecycle.ClassEdit {
				e.Class, e.Message.ID = lifecycle.ClassMessage, fmt.Sprint(e.Message.ID, "-", e.Message.Timestamp)
			}
		})},

	"origin.echo-dropped": {name: "passes on app_mention too, which has no tag", of: slack, focus: "echo-mentions/",
		inbound: changingEvent(func(e *lifecycle.Event) {
			if isAppMention(e) {
				e.Class = lifecycle.ClassMessage
			}
		})},

	"origin.round-trip": {name: "tags only the first chunk", of: matrix, focus: "tagged/long-text/room/clean",
		send: changingRequest(func(r *lifecycle.SendRequest) {
			if r.Unit.Index > 0 {
				r.Message.Origin = nil
			}
		})},

	"origin.self-echo": {name: "does not know its own edits", of: discord, focus: "live-answer/short/direct/clean",
		inbound: changingEvent(func(e *lifecycle.Event) {
			e.Message.Sender.IsSelf = e.Message.Sender.IsSelf && e.Class != lifecycle.ClassEdit
		})},

	"origin.tag-not-text": {name: "drops whatever has the tag", of: matrix, focus: "tag-from-human/",
		inbound: func(ctx context.Context, a *account, e lifecycle.Event) (lifecycle.Outcome, error) {
			if e.Message.Origin.IsNotice() {
				return lifecycle.Dropped, nil
			}
			return a.gateway.Inbound(ctx, e)
		}},

	"origin.visible": {name: "has no hidden field, and adds the origin to the text", of: telegram, focus: "send/notice/room/clean",
		render: func(ctx context.Context, a *account, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
			if r.Message.Origin != nil {
				tag, _ := json.Marshal(r.Message.Origin)
				r.Message.Payloads = slices.Clone(r.Message.Payloads)
				r.Message.Payloads[len(r.Message.Payloads)-1].Text += "\n" + string(tag)
			}
			return a.Render(ctx, r)
		}},
}

// isAppMention knows the event by what Slack's reference adapter makes of it.
func isAppMention(e *lifecycle.Event) bool { return e.Class == lifecycle.ClassIgnore && e.Mentioned }
