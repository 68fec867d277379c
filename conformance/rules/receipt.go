package rules

import (
	"bytes"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

var receiptComplete = &Rule{
	ID:      "receipt.complete",
	Promise: "the receipt names every platform message, in order, those before a failure too",
	Symptom: "Part of a message can never be edited or deleted, or is sent again after a failure.",
	Cause:   "Only the first or last id of a chunked send is kept, or an error drops the ids that came before it.",
	Fix:     "Return a part for each platform message, in parts on success and in the error's parts on failure.",
	check: func(q *inquiry) {
		for _, s := range q.sends {
			if s.Intent.Open() {
				continue
			}
			parts := s.parts()
			named := filter(s.posts, func(p *post) bool { return p.amongParts(parts) })
			for _, p := range s.posts {
				told := p.request.Acknowledged() && p.call != nil && !p.call.Lost && len(q.Kills) == 0
				// The adapter cannot know the id of a copy whose answer was lost.
				if p.IDWithheld || slices.Contains(named, p) || !told && (!s.sent() || slices.ContainsFunc(named, p.sameContent)) {
					continue
				}
				cause := "a platform message is left out of parts"
				if p.call != nil && p.call.Err != nil && p.request.Acknowledged() {
					cause = "an error leaves out the parts that landed before it"
				}
				q.because(cause, p.request.Seq, endOf(p.call)).report("The receipt does not name %s, which is message %s.", p, p.ID)
			}
			for _, p := range named {
				// Where a reply opens a thread, nothing but the receipt tells the gateway which.
				if p.Thread != "" && q.Profile.Replies == fake.ThreadReplies && !q.Bridged &&
					slices.ContainsFunc(parts, func(part lifecycle.Part) bool { return p.names(part) && part.ThreadID == "" }) {
					q.because("a part leaves out its thread", p.request.Seq, endOf(p.call)).warnIf(true).report("The receipt does not say that %s is %s.", p, inThread(p.Thread))
				}
			}
			position := func(p *post) int { return slices.IndexFunc(parts, p.names) }
			withIDs := filter(named, func(p *post) bool { return position(p) >= 0 })
			if s.early == nil && !slices.IsSortedFunc(withIDs, func(a, b *post) int { return position(a) - position(b) }) {
				q.because("parts are not in the order of the chat", seqsOf(withIDs)...).report("The receipt lists its %d messages in another order than the chat.", len(withIDs))
			}
		}
	},
}

func (p *post) sameContent(other *post) bool {
	return p.request.Text == other.request.Text && slices.EqualFunc(p.Files, other.Files, func(a, b fake.File) bool { return bytes.Equal(a.Data, b.Data) })
}

func endOf(c *crashsim.Call) int {
	if c == nil {
		return 0
	}
	return c.End.Seq
}

var receiptReal = &Rule{
	ID:      "receipt.real",
	Promise: "each id, thread and reply target in a receipt is the platform's own, for that message",
	Symptom: "An edit, a delete or a reply goes to the wrong message, or to none.",
	Cause:   "An id is made up, rounded, or copied from the request and not from the answer.",
	Fix:     "Take ids from the platform's answer, as strings, and leave out what it does not give.",
	check: func(q *inquiry) {
		for _, s := range q.sends {
			for _, c := range s.allCalls {
				for _, part := range c.Parts {
					if part.PlatformMessageID != "" {
						q.checkPart(s, c, part)
					}
					if part.EditToken != "" && !q.Profile.Kinds[fake.Text].Editable {
						q.because("a part has an editToken where nothing can be edited", c.End.Seq).report("The receipt offers an edit, and %s has none.", q.Profile.Title)
					}
				}
			}
		}
	},
}

func (q *inquiry) checkPart(s *send, c *crashsim.Call, part lifecycle.Part) {
	posts := slices.Concat(s.posts, s.previews)
	i := slices.IndexFunc(posts, func(p *post) bool { return p.names(part) })
	if i < 0 {
		q.because("a part's id is not that of any message that the send made", append(seqsOf(q.postsOf(c)), c.End.Seq)...).
			report("The receipt names %s, and no part of this message has that id.", Excerpt(part.PlatformMessageID))
		return
	}
	p := posts[i]
	// Outside threads, platforms speak of a message, or the one that it answers, as its own thread.
	// Where there are none, some clients call the chat that.
	if thread := q.Profile.ThreadIDs.First(part.ThreadID); thread != "" && (q.Profile.Threads || thread != p.Chat) && thread != p.Thread && (p.Thread != "" || thread != p.ID && thread != p.ReplyTo) {
		q.because("a part names a thread that its message is not in", p.request.Seq, c.End.Seq).
			report("The receipt puts %s in thread %s; it is %s.", p, Excerpt(part.ThreadID), inThread(p.Thread))
	}
	if part.ReplyToID != "" && part.ReplyToID != p.ReplyTo && (p.ReplyTo != "" || !q.standsInThread(part.ReplyToID, p)) {
		q.because("a part names a reply target that its message does not answer", p.request.Seq, c.End.Seq).
			report("The receipt says that %s answers %s, and it does not.", p, Excerpt(part.ReplyToID))
	}
}

// standsInThread reports whether a message is in the thread of a post. Platforms
// speak of such a post as a reply to it.
func (q *inquiry) standsInThread(id string, p *post) bool {
	return p.Thread != "" && slices.ContainsFunc(q.Ledger.Messages, func(m fake.Message) bool {
		return m.Chat == p.Chat && m.ID == id && (m.ID == p.Thread || m.Thread == p.Thread)
	})
}

var receiptUsable = &Rule{
	ID:      "receipt.usable",
	Promise: "after a restart, the stored receipt alone can edit and delete each part",
	Symptom: "A preview or a stale message stays in the chat after a restart.",
	Cause:   "Edit and delete depend on something that the adapter kept in memory.",
	Fix:     "Put all that edit and delete need in the part: its id, editToken, deleteToken or raw. An edit that changes nothing has succeeded.",
	check: func(q *inquiry) {
		for _, c := range slices.Concat(q.answered(crashsim.OpEdit), q.answered(crashsim.OpDelete)) {
			i := slices.IndexFunc(q.posts, func(p *post) bool { return p.names(c.Part) })
			if i < 0 || isUnsupported(c.Err) || c.Stage != "" {
				continue
			}
			p, before, step := q.posts[i], q.Plan.Steps[c.Step-1], q.Plan.Steps[c.Step]
			unchanged := c.Op == crashsim.OpEdit && before.Do == step.Do && before.Payloads[0].Text == step.Payloads[0].Text
			touched := slices.ContainsFunc(c.Requests, func(r *fake.Request) bool { return r.Applied && slices.Contains(r.Messages, p.Serial) })
			switch {
			case c.Err != nil && len(q.Plan.Faults) > 0:
				// Nothing waits between edits, so a fault may still be felt by the next.
			case unchanged && len(q.postsOf(c)) == 0:
				if c.Err != nil && lifecycle.FailureOf(c.Err).Kind != lifecycle.KindConflict {
					q.because("an edit that changes nothing is reported as a failure", c.End.Seq).warnIf(q.Bridged).report("edit failed with %.200q.", c.Err.Error())
				}
			case c.Err != nil:
				q.because(string(c.Op)+" fails when it has only the stored part", c.End.Seq).report("%s of message %s failed with %.200q.", c.Op, p.ID, c.Err.Error())
			case c.Op == crashsim.OpDelete && !p.Deleted:
				q.because("delete reports success and leaves the message", c.End.Seq).report("%s is still in the chat.", p)
			case c.Op == crashsim.OpEdit && !unchanged && (!touched || p.Deleted || q.lastEdit != nil && q.lastEdit.posts[0] == p && len(q.lastEdit.seen) == 0):
				q.because("edit reports success and does not put the new text in place", c.End.Seq).report("Message %s does not show the text of the edit.", p.ID)
			case len(q.postsOf(c)) > 0:
				q.because(string(c.Op)+" posts a new message", seqsOf(q.postsOf(c))...).report("The user saw %s as a new message.", q.postsOf(c)[0])
			}
		}
	},
}
