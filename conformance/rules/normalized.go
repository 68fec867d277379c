package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

var inboundNormalized = &Rule{
	ID:      "inbound.normalized",
	Promise: "sender, bot flag, chat kind, thread, mention and text match the event",
	Symptom: "The bot answers in the wrong place, ignores a mention, takes a bot for a human, or reads escaped text.",
	Cause:   "A field is taken from the wrong part of the event, or left as it was on the wire.",
	Fix:     "Fill in message.id, sender, target and mentioned from the event, with the ids that a send uses, and undo the platform's escaping. A caption is text, and a mention is the whole name.",
	check: func(q *inquiry) {
		for _, c := range q.Heard {
			if c.Err != nil {
				q.because("an inbound message cannot be taken", c.Start.Seq).report("%s.", capitalized(c.Err.Error()))
			}
		}
		for _, h := range q.genuine() {
			if len(h.calls) > 0 && len(h.prompts) == 0 && q.missed(h) && !q.troubled() {
				q.because("a new message has the wrong class", h.evidence()...).report("%s was passed on as %s.", h, h.calls[0].Class)
			}
			// A second call under another id is inbound.once's to report.
			if len(h.prompts) > 0 && !h.handledAgain() {
				q.checkEvent(h, h.prompts[0])
			}
		}
	},
}

func (h *hearing) handledAgain() bool {
	return slices.ContainsFunc(h.prompts, func(c *crashsim.Heard) bool { return c.Outcome == lifecycle.Dispatched && c != h.prompts[0] })
}

// misreading is the likely cause of a wrong field.
func (h *hearing) misreading(c *crashsim.Heard, field string) string {
	switch mention := field == "mentioned"; {
	case field == "the text" && len(h.Files) > 0 && !strings.Contains(c.Text(), h.Word()):
		return "the caption of a file or an image is not read"
	case mention && len(h.Files) > 0:
		return "a mention in a caption is not read"
	case mention && h.MentionsLast:
		return "a mention is looked for only at the start, or its offset is not read as UTF-16 units"
	case mention && h.says != nil && h.says.NearMentions:
		return "the bot's name inside a longer name, a word or an e-mail address is taken for a mention"
	default:
		return field + " does not match the event"
	}
}

func (q *inquiry) checkEvent(h *hearing, c *crashsim.Heard) {
	m := c.Message
	sender := cmp.Or(m.Sender, &lifecycle.Sender{})
	chat, thread := m.Target.ID, m.ThreadID()
	if q.Profile.Inbound.ThreadsAreChats && chat == h.Thread {
		chat, thread = h.Chat, cmp.Or(thread, chat)
	}
	// Where threads have ids of their own, a message that is in none comes with that of the one it starts.
	if ids := q.Profile.ThreadIDs; ids != nil && h.Thread == "" && thread == ids.Of(h.ID) {
		thread = ""
	}
	// Some platforms know a direct chat only by the other party, who may here be a bot.
	if !h.room && h.FromBot && chat == h.Sender {
		chat = h.Chat
	}
	differs := func(wrong bool, field string, got, want any) {
		if wrong && q.driven("inbound."+strings.TrimPrefix(field, "the ")) {
			q.because(h.misreading(c, field), h.Moment.Seq, c.Start.Seq).warnIf(field == "mentioned" && q.Profile.Inbound.MentionsUnverified).
				report("For %s, %s is %.80q and should be %.80q.", h, field, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
	differs(m.ID != h.ID && !q.Profile.Inbound.NoIDs && !slices.ContainsFunc(q.hearings, (*hearing).handledAgain), "message.id", m.ID, h.ID)
	differs(sender.ID != h.Sender, "sender.id", sender.ID, h.Sender)
	differs(sender.IsBot != h.FromBot, "sender.isBot", sender.IsBot, h.FromBot)
	differs(sender.IsSelf, "sender.isSelf", true, false)
	differs(chat != h.Chat, "target.id", m.Target.ID, h.Chat)
	// A direct chat that several bots share is a group to an adapter that counts its members.
	crowded := !h.room && (len(q.Bots) > 1 || slices.ContainsFunc(q.Said, func(s *crashsim.Said) bool { return s.FromBot }))
	differs((m.Target.Kind != lifecycle.TargetDirect) != h.room && !crowded, "target.kind", m.Target.Kind, map[bool]string{true: "group, channel or thread", false: "direct"}[h.room])
	differs(thread != h.Thread, "target.threadId", thread, h.Thread)
	// All that is said in a direct chat is said to the bot.
	differs(c.Mentioned != q.mentions(h) && (h.room || !c.Mentioned && !q.Profile.Inbound.NoDirectMentions), "mentioned", c.Mentioned, q.mentions(h))
	if text := c.Text(); !strings.Contains(text, h.Text) {
		same := 0
		for text = text[max(0, strings.Index(text, head(h.Text, 6))):]; same < len(text) && same < len(h.Text) && text[same] == h.Text[same]; {
			same++
		}
		from := max(0, same-10)
		differs(true, "the text", head(text[from:], 40), head(h.Text[from:], 40))
	}
}
