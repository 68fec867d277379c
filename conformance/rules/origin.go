package rules

import (
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

var noticeOrigin = *lifecycle.GatewayFailure(crashsim.NoticeCode)

func (q *inquiry) notices() []*send {
	return filter(q.sends, func(s *send) bool { return s.Message.Origin.IsNotice() })
}

var originVisible = &Rule{
	ID:      "origin.visible",
	Promise: "a gateway failure notice reaches humans, and its tag does not show",
	Symptom: "The bot fails in silence, or its notice ends in a line of JSON.",
	Cause:   "A message with an origin is held back so as not to prompt other bots, or the origin is written into its text.",
	Fix:     "Send a notice as any other message. Put its origin in a hidden field or, where there is none, declare origin: registry.",
	check: func(q *inquiry) {
		for _, s := range q.notices() {
			if s.whole() && !s.reworked && len(s.posts) == 0 && s.falseSuccess() == nil && !q.troubled() {
				q.because("a notice is not sent", s.lastSeq()).report("The notice was reported sent, and is not in the chat.")
			}
			for _, p := range s.posts {
				for _, word := range []string{noticeOrigin.Kind, noticeOrigin.EchoPolicy, noticeOrigin.Code} {
					if strings.Contains(p.Text, word) {
						q.because("the origin is written into the text", p.request.Seq).report("The user saw %q in the notice.", word)
					}
				}
			}
		}
	},
}

var originRoundTrip = &Rule{
	ID:      "origin.round-trip",
	Promise: "a native tag is on every part that can hold one, after chunking, fallback, edit and recovery, and a second account decodes it",
	Symptom: "Part of a failure notice prompts another bot.",
	Cause:   "Only the first chunk is tagged, an edit drops the tag, or the inbound side does not read what the outbound side wrote.",
	Fix:     "Write message.origin into the hidden field on every post and edit, and read it back into each inbound message.",
	check: func(q *inquiry) {
		if q.declared.Origin != lifecycle.OriginNative {
			return
		}
		for _, s := range q.notices() {
			for _, p := range filter(s.posts, func(p *post) bool { return q.Profile.Kinds[p.Kind()].Taggable }) {
				for account, bot := range q.Bots {
					q.checkDecoded(s, p, filter(q.Heard, func(c *crashsim.Heard) bool {
						return c.Account == account && bot != p.Sender && c.Prompts() && q.echoOf(c) == p
					}))
				}
				for _, h := range filter(q.hearings, func(h *hearing) bool { return h.TagOf == p.Serial && h.isNotice() }) {
					// The twin of a message may come without the tag, and a crash may leave only that.
					if len(q.Kills) == 0 || len(h.Mentions) == 0 {
						q.checkDecoded(s, p, h.calls)
					}
				}
			}
		}
	},
}

func (q *inquiry) checkDecoded(s *send, p *post, calls []*crashsim.Heard) {
	decoded := func(c *crashsim.Heard) bool { return c.Message.Origin != nil && *c.Message.Origin == noticeOrigin }
	if len(calls) == 0 || slices.ContainsFunc(calls, decoded) {
		return
	}
	what := s.path(p)
	if p.Edited {
		what = "an edited message"
	}
	if len(p.Tag) == 0 {
		q.because(what+" carries no tag", p.request.Seq, calls[0].Start.Seq).report("%s has no hidden data.", p)
	} else {
		q.because("the origin of "+what+" is not written, or not read back whole", p.request.Seq, calls[0].Start.Seq).
			report("%s has the hidden data %.100q, which was not read as its origin.", p, p.Tag)
	}
}

var originEchoDropped = &Rule{
	ID:      "origin.echo-dropped",
	Promise: "in a room of two bots, a notice prompts neither, in every allowBots mode",
	Symptom: "Two bots answer each other's failure notices without end.",
	Cause:   "The platform announces a message twice and the untagged event is passed on, or the inbound id is not the receipt's.",
	Fix:     "Give an event that repeats a message without its tag the class ignore. Set sender.isBot, and use the same ids as receipts do.",
	check: func(q *inquiry) {
		report := func(text string, d crashsim.Dispatch, twice bool) {
			cause := "a notice is not known for one, by its tag or by its id"
			if twice {
				cause = "a message is announced twice, and the event without the tag is passed on first"
			}
			q.because(cause, d.Heard.Start.Seq, d.Seq).report("The notice %s prompted another bot, with allowBots: %s.", text, q.Plan.AllowBots)
		}
		if !q.driven("inbound.sender.isBot") {
			return
		}
		for _, h := range q.hearings {
			if h.isNotice() && len(h.dispatches) > 0 {
				report(h.String(), h.dispatches[0], len(h.calls) > 1 && h.dispatches[0].Heard.Message.Origin == nil && q.declared.Origin == lifecycle.OriginNative)
			}
		}
		for _, d := range q.Dispatches {
			p := q.echoOf(d.Heard)
			if p == nil || p.Sender == q.Bots[d.Heard.Account] || !d.Heard.Prompts() {
				continue
			}
			for _, s := range q.notices() {
				if slices.Contains(s.posts, p) && s.Message.Target.Kind != lifecycle.TargetDirect && q.canKnow(s, p) {
					report(p.String(), d, false)
				}
			}
		}
	},
}

// canKnow reports whether another bot has a way to tell that a post is part of a notice.
func (q *inquiry) canKnow(s *send, p *post) bool {
	if q.declared.Origin == lifecycle.OriginNative {
		return q.Profile.Kinds[p.Kind()].Taggable
	}
	told := p.request.Acknowledged() && p.call != nil && !p.call.Lost && len(q.Kills) == 0
	return q.declared.Origin == lifecycle.OriginRegistry && !p.IDWithheld && s.Do != crashsim.Deliver && (told || slices.ContainsFunc(s.parts(), p.names))
}

var originTagNotText = &Rule{
	ID:      "origin.tag-not-text",
	Promise: "the same text untagged, the tag from a human, the tag in a direct chat and a malformed tag are all handled as allowBots says",
	Symptom: "A message is ignored for what it says or for what is hidden in it; or a bot that is not allowed gets answers.",
	Cause:   "The adapter drops what looks like a notice, where it should only decode the tag.",
	Fix:     "Pass every message on, with origin set only from a well-formed tag, and leave the dropping to the engine.",
	check: func(q *inquiry) {
		for _, h := range filter(q.genuine(), func(h *hearing) bool { return (h.FromBot || h.tagged()) && !h.isNotice() }) {
			what := "a bot's message with no tag"
			switch {
			case h.says.Tag == crashsim.MangledTag:
				what = "a message with a malformed tag"
			case h.tagged() && h.FromBot:
				what = "a tagged message in a direct chat"
			case h.tagged():
				what = "a human's message with a tag"
			}
			// A bot's ordinary message that is not even passed on is inbound.no-loss's to report.
			ordinary := !h.tagged() && len(h.calls) == 0 && len(q.notices()) == 0
			if q.missed(h) && !ordinary && !q.troubled() {
				q.because(what+" is dropped", h.evidence()...).report("%s was to be handled, with allowBots: %s, and was not.", h, q.Plan.AllowBots)
			} else if !q.due(h) && len(h.dispatches) > 0 {
				q.because(what+" gets past allowBots", append(h.evidence(), h.dispatches[0].Seq)...).report("%s was handled, with allowBots: %s.", h, q.Plan.AllowBots)
			}
		}
	},
}

var originSelfEcho = &Rule{
	ID:      "origin.self-echo",
	Promise: "the account's own messages never come back as input, after a restart too",
	Symptom: "The bot answers itself without end.",
	Cause:   "The bot's own id is not known yet, is compared in another form, or is looked for in the wrong place in an edit; or own messages are known only from memory.",
	Fix:     "Learn the bot's id before the first event is passed on, and set sender.isSelf from it on every kind of event.",
	check: func(q *inquiry) {
		for _, d := range q.Dispatches {
			if p := q.echoOf(d.Heard); p != nil && p.Sender == q.Bots[d.Heard.Account] && q.driven("inbound.sender.isSelf") {
				cause := "sender.isSelf is not set on the bot's own " + string(p.Kind()) + " message"
				if !d.Heard.Prompts() {
					cause = "sender.isSelf is not set on the bot's own edit"
				}
				q.because(cause, p.request.Seq, d.Heard.Start.Seq, d.Seq).report("The bot posted %s, and that came back to it as input.", p)
			}
		}
	},
}
