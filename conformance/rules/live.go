package rules

import (
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

func (q *inquiry) liveSends() []*send {
	return filter(q.sends, func(s *send) bool { return s.Live != nil })
}

func finalizes(c *crashsim.Call) bool {
	return c.Preview == 0 && (c.Op == crashsim.OpEdit || c.Op == crashsim.OpFinalizeStream)
}

// inPlace is the call that turned the preview into the final, if one did.
func (s *send) inPlace() *crashsim.Call {
	for _, c := range slices.Backward(s.calls) {
		if c.Op == crashsim.OpSend {
			return nil
		} else if finalizes(c) && s.sent() {
			return c
		}
	}
	return nil
}

// isFinal reports whether a message that began as a preview now stands for the final.
func (s *send) isFinal(p *post) bool {
	c := s.inPlace()
	return c != nil && (slices.ContainsFunc(s.parts(), p.names) || len(changesTo(p, c.Requests)) > 0)
}

// changesTo lists the requests that edited or deleted a message.
func changesTo(p *post, requests []*fake.Request) []*fake.Request {
	return filter(requests, func(r *fake.Request) bool {
		return r != p.request && r.Applied && slices.Contains(r.Messages, p.Serial)
	})
}

func (q *inquiry) lastChange(p *post) *fake.Request {
	for i := len(q.Ledger.Requests) - 1; i >= 0; i-- {
		if r := &q.Ledger.Requests[i]; r.Applied && slices.Contains(r.Messages, p.Serial) {
			return r
		}
	}
	return p.request
}

var liveOneFinal = &Rule{
	ID:      "live.one-final",
	Promise: "the chat ends with the final once, and no late edit overwrites it",
	Symptom: "An answer stays cut off in the middle, or still shows a status line.",
	Cause:   "An edit is answered before it has landed, is skipped by a throttle, or goes to a message that is gone; or a stream is given text twice.",
	Fix:     "Make each edit when it is asked for, and answer when the platform has. Fail as not_found if the message is gone. Keep what a stream has shown in its state.",
	check: func(q *inquiry) {
		for _, s := range q.liveSends() {
			if c := s.inPlace(); c != nil {
				q.checkInPlace(s, c)
			} else if s.Intent.Status == lifecycle.StatusFailed && len(s.givenUp()) == 0 {
				q.because("an edit fails as not_found while its message is there", s.lastSeq()).report("The final was dropped: %.200q.", s.Intent.Failure.Error())
			}
		}
	},
}

func (q *inquiry) checkInPlace(s *send, c *crashsim.Call) {
	if len(s.posts) == 0 {
		cause := "the final goes to another id than the preview's, such as one that an earlier edit returned"
		if s.Live.Removed {
			cause = "an edit of a preview that is gone is reported as done"
		}
		q.because(cause, c.End.Seq).report("The final was put where no one can see it.")
		return
	}
	p := s.posts[0]
	last := q.lastChange(p)
	var leftover string
	for marker := range scenarios.Markers(strings.Join(s.Live.Drafts, " ")) {
		if s.wanted[marker] == 0 && strings.Contains(p.Text, marker) {
			leftover = marker
		}
	}
	// The engine may be the one to let a preview's edit through after the final.
	overwritten := slices.ContainsFunc(s.calls, func(final *crashsim.Call) bool {
		return final != c && finalizes(final) && final.Err == nil && !final.Lost && len(changesTo(p, final.Requests)) > 0
	})
	// Words that a stream is given twice need not hold a marker.
	grown := c.Op == crashsim.OpFinalizeStream && s.difference != nil && !s.difference.typed && len(squeeze(p.Text)) > len(squeeze(s.source()))
	switch missing := len(q.missing(s)) > 0; {
	case (missing || leftover != "") && len(changesTo(p, c.Requests)) > 0 && (last.Seq > c.End.Seq || last.Fault == fake.Slow || overwritten):
		q.because("an earlier edit lands after the final one", c.End.Seq, last.Seq).report("The chat was left with %s.", p)
	case missing:
		q.because("the final's edit is skipped, or goes to an id that an earlier edit returned", last.Seq, c.End.Seq).report("The chat was left with %s.", p)
	case leftover != "" || grown || s.extra > 0 && len(s.posts) == 1:
		q.because("the final is added to the preview's text, not put in its place", last.Seq, c.End.Seq).report("The chat was left with %.120q.", p.Text)
	}
}

var liveNoOrphan = &Rule{
	ID:      "live.no-orphan",
	Promise: "no preview or open stream is left behind, unless its id was lost and cannot be found again",
	Symptom: "Half an answer stands beside the whole one, or a message seems to be written for ever.",
	Cause:   "A delete or a cancel does not remove the message, an edit posts a new one, or a stream is never stopped.",
	Fix:     "Have delete and live.cancel leave nothing in the chat, and report their failures by kind so that they are tried again.",
	check: func(q *inquiry) {
		for _, s := range q.liveSends() {
			// Until the final has landed, the preview is all that the user has.
			if q.Ending != crashsim.Settled || !s.sent() && s.Intent.Status != lifecycle.StatusCancelled {
				continue
			}
			for _, p := range s.posts {
				if p.Streaming {
					q.because("a stream is never stopped", q.lastChange(p).Seq, s.lastSeq()).report("%s still shows as being written.", p)
				}
			}
			for _, p := range s.previews {
				if !p.Deleted && !q.lostTrackOf(s, p) && !s.removalRefused() && !q.tooOldToRemove(s, p) {
					q.because(s.causeOfOrphan(p), p.request.Seq, s.lastSeq()).report("The preview %s is still in the chat.", p)
				}
			}
		}
	},
}

func removes(c *crashsim.Call) bool {
	return c.Op == crashsim.OpDelete || c.Op == crashsim.OpCancelStream
}

// lostTrackOf reports whether the engine was never told the id of a preview, through no fault
// of the adapter's.
func (q *inquiry) lostTrackOf(s *send, p *post) bool {
	// A crash can come between the answer and the write that stores it.
	return s.Intent.Live.Lost && (p.call.Err != nil || p.call.Lost || p.call.Life < len(q.Kills))
}

func (s *send) removalRefused() bool {
	return slices.ContainsFunc(s.allCalls, func(c *crashsim.Call) bool {
		return removes(c) && slices.ContainsFunc(c.Requests, refusedByPlan)
	})
}

// tooOldToRemove reports whether the platform's time for deleting a preview had passed when the
// adapter was last asked to.
func (q *inquiry) tooOldToRemove(s *send, p *post) bool {
	return q.Profile.DeleteWindow > 0 && slices.ContainsFunc(s.allCalls, func(c *crashsim.Call) bool {
		return removes(c) && c.End.At.Sub(p.request.At) > q.Profile.DeleteWindow
	})
}

func (s *send) causeOfOrphan(p *post) string {
	if !p.request.Acknowledged() && p.call.Err == nil && !p.call.Cut {
		return "the adapter or its SDK retries a preview that may have landed"
	}
	for _, c := range slices.Backward(s.allCalls) {
		if removes(c) && c.Err != nil {
			return string(c.Op) + " gives up on a preview that could be removed"
		} else if removes(c) {
			return string(c.Op) + " reports success and leaves a preview"
		}
	}
	return "the final is posted beside the preview, and nothing removes that"
}

var liveNoGap = &Rule{
	ID:      "live.no-gap",
	Promise: "a preview is removed only after the final has landed",
	Symptom: "The answer vanishes for a moment, or for good if the final then fails.",
	Cause:   "An edit or a finalize deletes the preview first, and then posts.",
	Fix:     "Never delete in edit or live.finalize. Fail the call: the engine then sends the final afresh, and removes the preview afterwards.",
	check: func(q *inquiry) {
		for _, s := range q.liveSends() {
			for _, c := range s.allCalls {
				if s.Live.Cancelled || c.Stage != lifecycle.StageEnded {
					continue
				}
				for _, p := range s.previews {
					for _, r := range filter(changesTo(p, c.Requests), func(r *fake.Request) bool { return r.Effect == fake.Delete }) {
						if last := len(s.posts) - 1; last < 0 && !s.sent() || last >= 0 && s.posts[last].request.Seq > r.Seq {
							q.because("the preview is deleted before the final is posted", append(seqsOf(s.posts), r.Seq)...).
								report("%s was removed while the chat had no final.", p)
						}
					}
				}
			}
		}
	},
}
