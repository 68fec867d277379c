package rules

import (
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const sideBySide = "the pieces of one message are posted side by side, or rendered out of order"

var deliveryOrder = &Rule{
	ID:      "delivery.order",
	Promise: "chunks, payloads and messages to one target appear in order",
	Symptom: "The second half of an answer stands above the first.",
	Cause:   "Chunks or attachments are posted side by side, or a call returns before its post has landed.",
	Fix:     "Post one piece at a time, and wait for each answer before the next.",
	check: func(q *inquiry) {
		q.checkInboundOrder()
		sends := q.shown()
		for i, s := range sends {
			if s.early != nil {
				q.because(sideBySide, s.early.request.Seq, s.late.request.Seq).report("The user saw %s before %s.", s.early, s.late)
			}
			// Which of two posts in flight comes first is luck, so the overlap alone is the fault.
			for j, held := range s.posts[min(1, len(s.posts)):] {
				if early := s.posts[j]; held.request.Fault == fake.Slow && early.call == held.call && early.request != held.request {
					q.because(sideBySide, early.request.Seq, held.request.Seq).report("%s was posted while %s was still on its way.", early, held)
				}
			}
			for _, before := range sends[:i] {
				if len(s.posts) == 0 || len(before.posts) == 0 || before.Message.Target != s.Message.Target || !q.ordered(before, s) {
					continue
				}
				if early, late := s.posts[0], before.posts[len(before.posts)-1]; early.Serial < late.Serial {
					q.because("send returns before its message has landed", early.request.Seq, late.request.Seq).
						report("The user saw %s before %s, which was sent first.", early, late)
				}
			}
		}
	},
}

// checkInboundOrder only warns, since a client that looks each sender up may be overtaken.
func (q *inquiry) checkInboundOrder() {
	type place struct {
		account      int
		chat, thread string
	}
	latest := map[place]*hearing{}
	for _, h := range filter(q.genuine(), func(h *hearing) bool { return len(h.prompts) > 0 && len(q.Plan.Faults) == 0 }) {
		at := place{h.account, h.Chat, h.Thread}
		if before := latest[at]; before != nil && before.prompts[0].Start.Seq > h.prompts[0].Start.Seq && h.cameInOrder() {
			q.because("the messages of one chat are passed on out of order", h.prompts[0].Start.Seq, before.prompts[0].Start.Seq).warnIf(true).
				report("%s was passed on before %s, which was written first.", h, before)
		}
		latest[at] = h
	}
}

// ordered reports whether the engine was given one message before the other. Of those that
// are begun together, that holds only for an account's plain sends.
func (q *inquiry) ordered(before, after *send) bool {
	plain := before.Do != crashsim.Hear && after.Do != crashsim.Hear && (before.Live == nil && after.Live == nil || before.Do == crashsim.Block)
	return q.Plan.GroupEnd(before.index) <= after.index || plain && before.Account == after.Account
}
