package rules

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

// inquiry is a history, sorted so that each platform message stands under the
// send that caused it.
type inquiry struct {
	*crashsim.History
	Terms
	declared lifecycle.Capabilities
	sends    []*send
	// compared holds the sends that have a comparison.
	compared []*send
	// lastEdit stands for the plan's last step, if that edited a message, as if it had sent it.
	lastEdit *send
	// posts holds the bots' messages, oldest first.
	posts    []*post
	hearings []*hearing

	rule    *Rule
	verdict Verdict
}

// send is one step that sends, and all that came of it.
type send struct {
	crashsim.Step
	crashsim.StepRecord
	index int
	// calls holds the calls for the message itself, and allCalls those for its preview too.
	calls, allCalls []*crashsim.Call
	// posts holds what stands for the message, and previews the rest, deleted ones too.
	posts, previews []*post
	// reworked says that a later step edits or deletes what it posted.
	reworked bool
	tally
	comparison
}

// post is a bot's message on the platform.
type post struct {
	*fake.Message
	request *fake.Request
	// call is nil if the message came while no call was open.
	call *crashsim.Call
}

func newInquiry(h *crashsim.History, terms Terms) *inquiry {
	q := &inquiry{History: h, Terms: terms, declared: h.Adapter.Capabilities}
	for i, record := range h.Steps {
		step := h.Plan.Steps[i]
		if step.Do == crashsim.EditParts || step.Do == crashsim.DeleteParts {
			q.sendAt(step.Of).reworked = true
		}
		if !step.Sends() {
			continue
		}
		s := &send{Step: step, StepRecord: record, index: i}
		for _, c := range h.Calls {
			if c.Step == i && c.Op != crashsim.OpOpen && c.Op != crashsim.OpClose {
				s.allCalls = append(s.allCalls, c)
			}
		}
		s.calls = filter(s.allCalls, func(c *crashsim.Call) bool { return c.Preview == 0 })
		s.expect()
		q.sends = append(q.sends, s)
	}
	q.findPosts()
	for _, p := range q.posts {
		switch s := q.ownerOf(p); {
		case s == nil:
		case p.call != nil && p.call.Preview > 0 && (p.Deleted || !s.isFinal(p)):
			s.previews = append(s.previews, p)
		case !p.Deleted || s.reworked:
			s.posts = append(s.posts, p)
		}
	}
	q.findHearings()
	for _, s := range q.sends {
		if s.count(); s.comparable() {
			s.compare()
			q.compared = append(q.compared, s)
		}
	}
	q.compareLastEdit()
	return q
}

func (q *inquiry) compareLastEdit() {
	last := len(q.Plan.Steps) - 1
	for _, c := range q.answered(crashsim.OpEdit) {
		i := slices.IndexFunc(q.posts, func(p *post) bool { return p.names(c.Part) && p.Edited })
		if c.Step != last || c.Stage != "" || c.Err != nil || i < 0 {
			continue
		}
		s := &send{Step: q.Plan.Steps[last], StepRecord: q.Steps[last], index: last, calls: []*crashsim.Call{c}, posts: q.posts[i : i+1]}
		s.expect()
		s.count()
		// The message keeps the files that it was sent with.
		s.strangers = nil
		s.compare()
		q.lastEdit, q.compared = s, append(q.compared, s)
		return
	}
}

func (q *inquiry) sendAt(step int) *send {
	if i := slices.IndexFunc(q.sends, func(s *send) bool { return s.index == step }); i >= 0 {
		return q.sends[i]
	}
	return nil
}

func (q *inquiry) findPosts() {
	callOf := map[*fake.Request]*crashsim.Call{}
	for _, c := range q.Calls {
		for _, request := range c.Requests {
			callOf[request] = c
		}
	}
	madeBy := map[int]*fake.Request{}
	for i := range q.Ledger.Requests {
		request := &q.Ledger.Requests[i]
		for _, serial := range request.Messages {
			if madeBy[serial] == nil {
				madeBy[serial] = request
			}
		}
	}
	for i := range q.Ledger.Messages {
		message := &q.Ledger.Messages[i]
		if request := madeBy[message.Serial]; message.FromBot && request != nil {
			q.posts = append(q.posts, &post{message, request, callOf[request]})
		}
	}
}

// ownerOf is the send whose call was open, unless the text says otherwise: an
// adapter may post in the background, after its call has returned.
func (q *inquiry) ownerOf(p *post) *send {
	var open *send
	if p.call != nil {
		if open = q.sendAt(p.call.Step); p.call.Preview > 0 {
			return open
		}
	}
	for marker := range scenarios.Markers(p.request.Text) {
		if open != nil && open.wanted[marker] > 0 {
			return open
		}
		for _, s := range slices.Backward(q.sends) {
			if s.wanted[marker] > 0 {
				return s
			}
		}
	}
	if p.call == nil && len(q.sends) > 0 {
		return q.sends[len(q.sends)-1]
	}
	return open
}

// postsOf lists the messages that a call's own requests made.
func (q *inquiry) postsOf(c *crashsim.Call) []*post {
	return filter(q.posts, func(p *post) bool { return p.call == c })
}

// answered lists the calls of one method that returned.
func (q *inquiry) answered(op crashsim.Op) []*crashsim.Call {
	return filter(q.Calls, func(c *crashsim.Call) bool { return c.Op == op && !c.Cut })
}

// shown lists the sends whose messages stand as they were posted.
func (q *inquiry) shown() []*send { return filter(q.sends, func(s *send) bool { return !s.reworked }) }

// lastSeq is the end of its last call, if it had one.
func (s *send) lastSeq() int {
	if len(s.allCalls) == 0 {
		return 0
	}
	return s.allCalls[len(s.allCalls)-1].End.Seq
}

func (s *send) sent() bool { return s.Intent.Status == lifecycle.StatusSent }

// parts is all that the engine holds of the send's receipt.
func (s *send) parts() []lifecycle.Part { return slices.Concat(s.Intent.Parts, s.Intent.Landed) }

// names reports whether a part is of this message.
func (p *post) names(part lifecycle.Part) bool {
	return part.PlatformMessageID == p.ID || slices.Contains(p.Aliases, part.PlatformMessageID)
}

// amongParts reports whether the parts account for the message, as far as they could.
func (p *post) amongParts(parts []lifecycle.Part) bool {
	return slices.ContainsFunc(parts, func(part lifecycle.Part) bool {
		return p.names(part) || p.IDWithheld && part.PlatformMessageID == ""
	})
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func seqsOf(posts []*post) (seqs []int) {
	for _, p := range posts {
		seqs = append(seqs, p.request.Seq)
	}
	return seqs
}
