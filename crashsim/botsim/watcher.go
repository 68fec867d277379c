package botsim

import (
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// watcher keeps what a sitting needs of its world's ledger, which a bot that polls hard would flood.
type watcher struct{ *sitting }

func (w watcher) Message(m fake.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := w.chats[m.Chat]
	if !m.FromBot {
		w.questions[m.Label-1].said.Message = m
		return
	}
	if w.isUnprompted(c, m.Text) {
		return
	}
	if i := slices.IndexFunc(c.posts, func(old *fake.Message) bool { return old.Serial == m.Serial }); i >= 0 {
		c.replaced, c.posts[i] = append(c.replaced, c.posts[i].Text), &m
		return
	}
	if c.posts = append(c.posts, &m); len(c.posts) == 1 {
		c.questions[0].answeredAt, w.advancedAt = time.Now(), time.Now()
	}
}

func (w watcher) Request(r fake.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.seen.add(r); r.Applied {
		w.appliedAt = time.Now()
	}
	w.setsWebhook = w.setsWebhook || r.Effect == fake.Receive && w.habit != nil && w.habit.Via == fake.ViaWebhook
	if r.Gap && !slices.Contains(w.gaps, r.Endpoint) {
		w.gaps = append(w.gaps, r.Endpoint)
	}
	switch c := w.chats[r.Chat]; {
	case r.Effect == fake.Receive && r.Fault != "" && len(w.failedPolls) < keptPolls:
		w.failedPolls = append(w.failedPolls, r)
	case r.Effect == fake.Receive || c == nil || c.endless || len(c.requests) >= mostRequests:
	default:
		c.requests = append(c.requests, r)
		if !r.Effect.Writes() {
			w.stir(0)
		}
	}
}

func (w watcher) Handover(step fake.Handover) {
	const keptOffers = 4
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.echoed = w.echoed || step.Label == 0; step.Label == 0 || step.Stage != fake.Acknowledged && step.Offers > keptOffers {
		return
	}
	q := w.questions[step.Label-1]
	if q.handovers = append(q.handovers, step); q.chat.trial != nil {
		w.stir(0)
	}
}
