package rules

import (
	"cmp"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

func (q *inquiry) eachPost(visit func(s *send, p *post)) {
	for _, s := range q.sends {
		for _, p := range slices.Concat(s.posts, s.previews) {
			visit(s, p)
		}
	}
}

// path names the code that a message came by, since each tends to lose a field by itself.
func (s *send) path(p *post) string {
	switch {
	case s.routeNotStored() && p.call != nil && p.call.Life > 0:
		return "a message whose route the store did not keep"
	case p.call != nil && p.call.Preview > 0:
		return "a preview"
	case p.call != nil && p.call.Op == crashsim.OpDeliver:
		return "a " + string(p.Kind()) + " message on the direct path"
	case p.call != nil && p.call.Fallback:
		return "a fallback"
	case p.Kind() != fake.Text:
		return "a " + string(p.Kind()) + " message"
	case p != s.posts[0]:
		return "a later part"
	default:
		return "a text message"
	}
}

// routeNotStored reports whether the intent names another thread, reply target or silence than
// the engine was given.
func (s *send) routeNotStored() bool {
	given, stored := s.Message, s.Intent.Message
	return s.Do == crashsim.Send && s.Live == nil && s.Intent.ID != "" &&
		(stored.ThreadID() != given.ThreadID() || stored.ReplyToID() != given.ReplyToID() || stored.Silent != given.Silent)
}

func inThread(id string) string {
	if id == "" {
		return "outside any thread"
	}
	return "in thread " + id
}

var routingTarget = &Rule{
	ID:      "routing.target",
	Promise: "every part comes from the right account, in the right chat",
	Symptom: "A message shows in someone else's chat, or from the wrong bot.",
	Cause:   "A client or a chat id is kept from an earlier call, or shared between accounts.",
	Fix:     "Keep one client for each accountId, and take the chat from each call's target.id.",
	check: func(q *inquiry) {
		q.eachPost(func(s *send, p *post) {
			if p.Chat != s.Message.Target.ID {
				q.because("a message goes to another chat than its target", p.request.Seq).report("%s went to chat %s, not %s.", p, p.Chat, s.Message.Target.ID)
			}
			if p.Sender != s.Bot {
				q.because("a message is sent with another account's credentials", p.request.Seq).report("%s came from %s, not %s.", p, p.Sender, s.Bot)
			}
		})
	},
}

var routingThread = &Rule{
	ID:      "routing.thread",
	Promise: "every part is in the thread or topic that was asked for",
	Symptom: "Part of an answer lands in the main chat, away from its question.",
	Cause:   "One path, such as uploads, later chunks or the fallback, leaves out the thread.",
	Fix:     "Set the thread from target.threadId in the one place that builds every request.",
	check: func(q *inquiry) {
		q.eachPost(func(s *send, p *post) {
			want, answered := q.Profile.ThreadIDs.First(s.Message.ThreadID()), s.Message.ReplyToID()
			if q.Profile.ThreadIDs != nil && s.Message.Relation != nil {
				// There a question comes with the thread that it starts, which any answer may take.
				answered = cmp.Or(answered, s.Message.Relation.InboundMessageID)
			}
			if want == "" && q.Profile.Replies == fake.ThreadReplies && answered != "" && cmp.Or(p.Thread, answered) == answered {
				// Whether a reply opens its thread is routing.reply's to say. The rest must follow it.
				if want = p.Thread; slices.Contains(s.posts, p) {
					want = s.posts[0].Thread
				}
			}
			if p.Thread != want {
				q.because(s.path(p)+" is put in the wrong thread, or in none", p.request.Seq).report("%s is %s, and belongs %s.", p, inThread(p.Thread), inThread(want))
			}
		})
	},
}

var routingReply = &Rule{
	ID:      "routing.reply",
	Promise: "the first part answers the message that was asked for",
	Symptom: "An answer points at the wrong question, or at none.",
	Cause:   "One path, such as uploads or the fallback, leaves out the reply target.",
	Fix:     "Put relation.replyToId, and its quote, on the first platform message, whatever its kind.",
	check: func(q *inquiry) {
		for _, s := range q.sends {
			if len(s.posts) == 0 || s.Route.Reply == crashsim.ReplyToDeleted {
				continue
			}
			first, want := s.posts[0], s.Message.ReplyToID()
			found := q.because(s.path(first)+" does not answer the message that it should", first.request.Seq)
			switch {
			case want == "":
				if s.Message.Relation == nil && first.ReplyTo != "" {
					q.because("a reply target is kept from an earlier message", first.request.Seq).report("%s answers message %s, and is no reply.", first, first.ReplyTo)
				}
			case q.Profile.Replies == fake.ThreadReplies:
				if flat := q.Profile.NoDirectThreads && s.Message.Target.Kind == lifecycle.TargetDirect; !flat && s.Message.ThreadID() == "" && first.Thread != want {
					found.report("%s is %s, and should open the thread of message %s.", first, inThread(first.Thread), want)
				}
			case first.ReplyTo != want:
				found.report("%s answers %s, not message %s.", first, cmp.Or(first.ReplyTo, "nothing"), want)
			case first.Quote != s.Message.Relation.Quote:
				q.because(s.path(first)+" does not carry the quote that was asked for", first.request.Seq).
					report("%s quotes %q, not %q.", first, first.Quote, s.Message.Relation.Quote)
			}
		}
	},
}

var routingSilent = &Rule{
	ID:      "routing.silent",
	Promise: "every part of a silent message is silent, and no other is",
	Symptom: "People are notified of a message that should have been quiet, or miss one.",
	Cause:   "One path, such as uploads, thread replies or the fallback, leaves out the flag.",
	Fix:     "Set the flag from message.silent in the one place that builds every request.",
	check: func(q *inquiry) {
		if !q.declared.Delivery.Silent {
			return
		}
		q.eachPost(func(s *send, p *post) {
			switch {
			case !q.Profile.Kinds[p.Kind()].Silent || p.Edited:
			case s.Route.Silent && !p.Silent:
				q.because(s.path(p)+" loses its silence", p.request.Seq).report("%s notified the chat, and was to be silent.", p)
			case !s.Route.Silent && p.Silent && s.Message.Origin == nil:
				q.because(s.path(p)+" is silent unasked", p.request.Seq).report("%s notified no one, and was not to be silent.", p)
			}
		})
	},
}
