package botsim

import (
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
)

// greetLast holds the closing greeting back while an answer is overdue. Some bots look at what
// they owe only when a message comes, and no real user would send one for them.
func (s *sitting) greetLast() {
	// The greeting is not to get in the way of answers that are coming.
	s.watch(s.allAnswered, noticeTime+3*s.latency)
	var overdue []*question
	// The wait would only put off a verdict that a plan has already come to.
	if _, deaf := s.wentDeaf.Load(s.trials[0].plan.ID); !deaf {
		overdue = s.awaitOverdue()
	}
	s.mu.Lock()
	silentSince, doings, began := s.activeAt, s.doings(), time.Now()
	s.mu.Unlock()
	s.probe()
	for _, q := range overdue {
		q.chat.trial.nudge = s.closing[0].said
	}

	if moment := learningSilence + 3*s.latency; len(overdue) > 0 && time.Since(began) < moment {
		s.watch(func() bool { return false }, moment)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.doings() == doings {
			// It was listening all along, so the silence before the greeting counts.
			s.activeAt = silentSince
		}
	}
}

// awaitOverdue gives the questions that are still unanswered after a silence.
func (s *sitting) awaitOverdue() (overdue []*question) {
	silence := s.Silence()
	if s.Patient {
		silence = s.Patience
	}
	s.mu.Lock()
	s.overAfter, s.endsPolls = s.Silence(), true
	s.mu.Unlock()
	s.watch(func() bool { overdue = filter(s.questions, s.isDue); return len(overdue) == 0 }, silence)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.overAfter, s.endsPolls, s.hasty = 0, false, len(overdue) > 0 && silence < s.Patience
	return overdue
}

// isDue reports whether an answer is missing that may yet come: it has not gone to another chat,
// and has met no trouble that lasts for good.
func (s *sitting) isDue(q *question) bool {
	t, forGood := q.chat.trial, func(f crashsim.Fault) bool { return f.Lasting && f.Wait == 0 }
	if t == nil || q.said == nil || t.faultsHaveFired() && slices.ContainsFunc(t.plan.Faults, forGood) {
		return false
	}
	e := s.read(q)
	return e.Missing > 0 && len(e.Strays) == 0
}

// allAnswered reports whether no answer is due, and no preview shows beside one.
func (s *sitting) allAnswered() bool {
	return !slices.ContainsFunc(s.questions, func(q *question) bool {
		return s.isDue(q) || q.chat.trial != nil && s.isAnswered(q) && len(s.read(q).Drafts) > 0
	})
}

// doings counts all that has happened in the trials' chats.
func (s *sitting) doings() (count int) {
	for _, t := range s.trials {
		count += t.modelCalls
		for _, q := range t.questions {
			count += len(q.chat.requests) + len(q.handovers)
		}
	}
	return count
}
