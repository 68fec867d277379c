package adapters_test

import (
	"context"
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var contentBugs = []bug{
	{"B14", "Images and documents go out with no topic",
		"https://github.com/NousResearch/hermes-agent/pull/2339",
		"routing.thread", "a media message", variant{
			name: "leaves the topic off images and documents", of: telegram, focus: "send/file/thread/clean",
			send: sendingMutants["routing.thread"].send}},

	{"B15", "A reply to a message in a thread lands outside that thread",
		"https://github.com/matrix-org/matrix-rust-sdk/pull/2709",
		"routing.thread", "wrong thread, or in none", variant{
			name: "gives a reply in a thread only the reply relation", of: matrix, focus: "send/short/thread-reply/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) {
				if replyTo := units.ReplyToID(*r); replyTo != "" {
					r.Message.Target.ThreadID, r.Message.Relation = "", &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: replyTo}
				}
			})}},

	{"B17", "A silent reply in a thread notifies people",
		"https://github.com/openclaw/openclaw/pull/129479",
		"routing.silent", "loses its silence", variant{
			name: "leaves the silent flag off a reply in a thread", of: discord, focus: "send/short/silent-thread-reply/clean",
			send: changingRequest(func(r *lifecycle.SendRequest) {
				r.Message.Silent = r.Message.Silent && (r.Message.ThreadID() == "" || r.Message.ReplyToID() == "")
			})}},

	{"B18", "Of three image URLs one is sent, and the send succeeds",
		"https://github.com/openclaw/openclaw/pull/84596",
		"delivery.no-loss", "drops content", variant{
			name: "sends only the first of several image URLs", of: telegram, focus: "send/three-remote-images/direct/clean",
			render: changingPayloads(func(_ bool, payloads []lifecycle.Payload) []lifecycle.Payload {
				for i, p := range payloads {
					if len(p.Attachments) > 1 && p.Attachments[0].URL != "" {
						payloads[i].Attachments = p.Attachments[:1]
					}
				}
				return payloads
			})}},

	{"B19", "Markdown with a stray marker goes out unescaped, and its refusal ends the send",
		"https://github.com/irazasyed/telegram-bot-sdk/issues/493",
		"delivery.no-loss", "a request that the platform refuses", variant{
			name: "hands Telegram markdown as it is written, with no fallback", of: telegram, focus: "send/stray-markdown/direct/clean",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.Fallback = false },
			render: cuttingText(func(p lifecycle.Payload) []units.Content {
				if p.Format != lifecycle.Markdown || len(p.Text) > 4096 {
					return nil
				}
				return []units.Content{{Markup: p.Text}}
			}),
			wire: changingForm("sendMessage", func(form url.Values) {
				if form.Has("parse_mode") && !strings.Contains(form.Get("text"), "</") {
					form.Set("parse_mode", "Markdown")
				}
			})}},

	{"B20", "The fallback for refused HTML is that HTML as plain text",
		"https://github.com/moltis-org/moltis/issues/214",
		"content.whole", "markup reaches the reader", variant{
			name: "falls back to the same HTML with no parse mode", of: telegram, focus: "send/markdown/room/",
			render: func(ctx context.Context, a *account, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
				if !r.Fallback || slices.ContainsFunc(r.Message.Payloads, func(p lifecycle.Payload) bool { return p.Kind() != lifecycle.UnitText }) {
					return a.Render(ctx, r)
				}
				batch, err := a.Render(ctx, lifecycle.RenderRequest{Message: r.Message})
				for i := range batch.Units {
					changeContent(&batch.Units[i], func(c *units.Content) {
						if c.Markup != "" {
							c.Text, c.Markup = c.Markup, ""
						}
					})
				}
				return batch, err
			}}},

	{"B21", "A refused voice note has no fallback on the durable path",
		"https://github.com/openclaw/openclaw/pull/117022",
		"fallback.complete", "a refused voice note", variant{
			name: "has no fallback for a refused voice note on the durable path", of: telegram, focus: "send/voice/silent-thread-reply/",
			render: func(ctx context.Context, a *account, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
				r.Fallback = r.Fallback && r.Message.Payloads[0].Kind() != lifecycle.UnitVoice
				return a.Render(ctx, r)
			}}},

	{"B22", "Text is cut in the middle of a surrogate pair",
		"https://github.com/elizaOS/eliza/issues/22203",
		"content.whole", "cut or changed", variant{
			name: "cuts text every 4,096 UTF-16 units", of: telegram, focus: "send/long-emoji/direct/clean",
			render: cuttingText(func(p lifecycle.Payload) (chunks []units.Content) {
				if p.Format == lifecycle.Markdown {
					return nil
				}
				for chunk := range slices.Chunk(utf16.Encode([]rune(p.Text)), 4096) {
					chunks = append(chunks, units.Content{Text: string(utf16.Decode(chunk))})
				}
				return chunks
			})}},

	{"B23", "The fence that closes a chunk takes it past 2,000 characters",
		"https://github.com/agentscope-ai/QwenPaw/pull/2976",
		"delivery.no-loss", "a request that the platform refuses", variant{
			name: "adds a closing fence to a chunk that is full", of: discord, focus: "send/tight-fence/direct/clean",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.Fallback = false }, render: cuttingText(closingFencesLate)}},

	{"B25", "With no `allowed_mentions`, `@everyone` in an answer pings the server",
		"https://github.com/NousResearch/hermes-agent/issues/11339",
		"content.stays-text", "mention of the whole room", variant{
			name: "sends no allowed_mentions", of: discord, focus: "send/plain-markup/room/clean", wire: omitting("allowed_mentions")}},

	{"B26", "`&`, `<` and `>` go out raw, and are read as markup",
		"https://github.com/bytedance/deer-flow/pull/4197",
		"content.stays-text", "read as markup", variant{
			name: "does not escape &, < and >", of: slack, focus: "send/plain-tags/direct/clean",
			wire: changingForm("chat.postMessage", func(form url.Values) { form.Set("text", html.UnescapeString(form.Get("text"))) })}},
}

// closingFencesLate fills each chunk of a code block with lines, and only then closes it.
func closingFencesLate(p lifecycle.Payload) (chunks []units.Content) {
	const fence = "```"
	if p.Format != lifecycle.Markdown || utf8.RuneCountInString(p.Text) <= 2000 {
		return nil
	}
	chunk := ""
	for line := range strings.Lines(p.Text) {
		if utf8.RuneCountInString(chunk+line) > 2000 {
			next := ""
			if strings.Count(chunk, fence)%2 == 1 {
				chunk, next = chunk+fence, fence+"\n"
			}
			chunks, chunk = append(chunks, units.Content{Markup: chunk}), next
		}
		chunk += line
	}
	return append(chunks, units.Content{Markup: chunk})
}
