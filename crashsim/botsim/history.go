package botsim

import (
	"cmp"
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// historyOf gives a trial's share of what happened. The sitting is closed.
func (s *sitting) historyOf(t *trial) *crashsim.History {
	h := &crashsim.History{
		Plan: t.plan, Profile: s.profile, Alone: len(s.trials) == 1, Ended: time.Now(), Ending: s.ending, Reason: s.reason,
		Outside: &crashsim.Outside{Habit: s.habit, Stops: s.stops, Waited: s.waited, Hasty: s.hasty, ModelCalls: t.modelCalls, Gaps: s.gaps, Echoed: s.echoed, Unseen: s.unseen},
	}
	if t.spared {
		h.Outside.Unseen = outOfReach
	}
	if h.Outside.Unseen != "" {
		return h
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	h.Notes, h.Unfired, h.Kills = slices.Concat(s.notes, t.notes), t.unfired(), s.killed
	if s.exits > 0 {
		h.Ending = cmp.Or(h.Ending, crashsim.Died)
	}
	for _, c := range s.copies {
		h.Bots, h.Secrets = append(h.Bots, c.account.UserID), append(h.Secrets, c.account.Secret)
		h.Log, h.Leaks = append(h.Log, c.log...), append(h.Leaks, c.leaks...)
	}

	h.Ledger.Requests = slices.Clone(s.failedPolls)
	chats := slices.Clone(t.chats)
	for i, q := range filter(t.questions, func(q *question) bool { return q.said != nil }) {
		e := s.read(q)
		e.Step, e.Label = i, i+1
		h.Said, h.Outside.Exchanges = append(h.Said, e.Said), append(h.Outside.Exchanges, e)
		h.Ledger.Messages = append(h.Ledger.Messages, e.Message)
		for _, step := range q.handovers {
			step.Label = e.Label
			h.Ledger.Handovers = append(h.Ledger.Handovers, step)
		}
		for _, stray := range e.Strays {
			if c := s.chats[stray.Chat]; !slices.Contains(chats, c) {
				chats = append(chats, c)
			}
		}
	}
	if t.nudge != nil {
		nudge := *t.nudge
		nudge.Step, h.Said = -1, append(h.Said, &nudge)
	}
	for _, c := range chats {
		h.Ledger.Requests = append(h.Ledger.Requests, c.requests...)
		for _, m := range c.posts {
			h.Ledger.Messages = append(h.Ledger.Messages, *m)
		}
		if c.endless && c.trial == t {
			h.Ending, h.Reason = crashsim.Endless, "it did not stop"
		}
	}
	slices.SortFunc(h.Ledger.Requests, func(a, b fake.Request) int { return a.Seq - b.Seq })
	slices.SortFunc(h.Ledger.Handovers, func(a, b fake.Handover) int { return a.Seq - b.Seq })
	slices.SortFunc(h.Ledger.Messages, func(a, b fake.Message) int { return a.Serial - b.Serial })
	h.Start = startOf(h)
	return h
}

func startOf(h *crashsim.History) time.Time {
	start := h.Ended
	for _, note := range h.Notes {
		start = slices.MinFunc([]time.Time{start, note.At}, time.Time.Compare)
	}
	if len(h.Said) > 0 && h.Said[0].Moment.At.Before(start) {
		return h.Said[0].Moment.At
	}
	return start
}

func (t *trial) unfired() (names []string) {
	for i, f := range t.plan.Faults {
		if t.firedAt[i].IsZero() {
			names = append(names, string(f.Kind)+"@"+f.At.String())
		}
	}
	if len(t.plan.Crashes) > 0 && !t.crashed {
		names = append(names, "the crash "+t.plan.Crashes[0].String())
	}
	return names
}
