package botsim

import (
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// A chat takes no more than mostPosts messages, or mostRequests requests.
	mostPosts    = 60
	mostRequests = 400
	// keptPolls is more failed polls than it takes to make a storm.
	keptPolls = 200
	// mostExtraHold keeps a slow post within the time that a client gives a request.
	mostExtraHold = 1500 * time.Millisecond
)

var (
	swallowed = fake.Fault{Kind: fake.Swallow}
	// unanswered applies a request, and keeps the answer until the kill.
	unanswered = fake.Fault{Kind: fake.Hang, Wait: 24 * time.Hour}
)

// meetRequest picks a request's fault. It runs with the world locked.
func (s *sitting) meetRequest(r fake.Request) fake.Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Effect == fake.Receive {
		return s.pollFault
	}
	c := s.chats[r.Chat]
	if c == nil || s.isUnprompted(c, r.Text) {
		return fake.Fault{}
	}
	if c.endless = c.endless || len(c.posts) >= mostPosts || len(c.requests) >= mostRequests; c.endless {
		return fake.Fault{Kind: fake.Pretend}
	}
	if c.trial == nil && len(s.copies) > 1 && len(c.posts) > 0 {
		// No real direct chat holds two bots, so they are not to prompt each other in a greeting's.
		return fake.Fault{Kind: fake.Pretend}
	}
	if c.trial == nil {
		s.stir(0)
		return fake.Fault{}
	}
	return s.meetWrite(c.trial, r)
}

// isUnprompted reports whether a post is no answer: what a bot says by itself in a chat where
// nothing has been asked, as when it starts, it may say anywhere.
func (s *sitting) isUnprompted(c *chat, text string) bool {
	wording, unasked := c.questions[0].wording(text), c.questions[0].said == nil
	named := slices.ContainsFunc(s.questions, func(q *question) bool { return q.isNamedIn(&fake.Message{Text: text}) })
	if known := s.unprompted[wording]; known || named || !unasked {
		return known && !named
	}
	// After the first question, a post in the wrong chat may be an answer.
	if !slices.ContainsFunc(s.trials, func(t *trial) bool { return t.questions[0].said != nil }) {
		s.unprompted[wording] = true
	}
	return true
}

func (s *sitting) meetWrite(t *trial, r fake.Request) fake.Fault {
	if r.Enclosed {
		return fake.Fault{}
	}
	if s.holdsBack(t) {
		return swallowed
	}
	t.counts[r.Effect]++
	points := []crashsim.Point{{Request: r.Effect, Nth: t.counts[r.Effect]}}
	if marks := t.questions[0].marks(); len(marks) > 0 && strings.Contains(r.Text, marks[len(marks)-1]) {
		points = append(points, crashsim.Point{Op: crashsim.OpFinal})
	}
	if crash := t.crashAt(points...); crash != nil {
		t.held = true
		s.stir(0)
		return map[bool]fake.Fault{false: swallowed, true: unanswered}[crash.After]
	}
	fault, first := t.faultAt(points...)
	if fault.Kind == fake.Slow && s.habit != nil {
		// The answer that may overtake this one must be ready in time.
		fault.Wait += min(2*s.latency, mostExtraHold)
	}
	if first {
		t.holdAt(crashsim.OpRefusal)
	}
	switch {
	case first && !t.held:
		s.stir(fault.Wait)
	// A bot may try for ever what is refused for ever.
	case fault.Kind == "" || fault.Wait > 0:
		s.checkLate()
		s.stir(0)
	}
	return fault
}

// holdsBack reports whether nothing more may be done for a trial before its kill. A bot that
// acknowledges first would race its answer against the crash at that.
func (s *sitting) holdsBack(t *trial) bool {
	return t.held || t.crashAt(crashsim.Point{Op: crashsim.OpAck}) != nil && s.habit.AcksFirst
}

// checkLate ends the run if the bot has broken a silence that other sittings take for its end.
func (s *sitting) checkLate() {
	if pause := time.Since(s.activeAt); s.overAfter > 0 && pause > s.overAfter+noticeTime {
		s.stop(&LateError{Pause: pause})
	}
}

// meetHandover picks the fault of an offer or an acknowledgement. It runs with the world locked.
func (s *sitting) meetHandover(step fake.Handover) fake.Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if step.Label == 0 || s.questions[step.Label-1].chat.trial == nil {
		return fake.Fault{}
	}
	t, at := s.questions[step.Label-1].chat.trial, crashsim.Point{Op: crashsim.Op(step.Stage)}
	crash := t.crashAt(at)
	t.holdAt(at.Op)
	switch {
	case crash == nil:
		fault, _ := t.faultAt(at)
		return fault
	case !crash.After:
		return fake.Fault{Kind: fake.FreezeBefore}
	case step.Stage == fake.Offered:
		return fake.Fault{Kind: fake.FreezeAfter}
	default:
		// The world stays awake, so that the ledger shows whether the bot had begun to post.
		return fake.Fault{}
	}
}
