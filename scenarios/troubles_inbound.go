package scenarios

import (
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// ofTurn troubles all of a turn, from the offer to the acknowledgement.
func (t troubles) ofTurn(c Case, h *crashsim.History) []Case {
	cases := t.ofHandover(c, h)
	if t.route == direct || t.route.InThread && t.route.Reply != crashsim.NoReply || t.Thorough {
		cases = append(cases, t.sweep(c, slices.DeleteFunc(slices.Clone(h.Passed), isHandover))...)
		for _, post := range only(requestsIn(h, h.Passed), isPost) {
			for _, f := range []fault{lostAnswer, shortLimit, permanent(t.faults)} {
				cases = append(cases, c.withFault(f, post.Point))
			}
		}
	}
	if t.route == direct {
		cases = append(cases, c.withFault(stuckDisk, crashsim.Point{Op: crashsim.OpInbound}))
	}
	if t.route.Reply == crashsim.NoReply {
		busy := crashsim.Crash{At: crashsim.Point{Op: crashsim.OpDispatch}, Chatter: missedMessages}
		cases = append(cases, c.withCrash("busy-crash", busy))
	}
	if t.route == direct && slices.ContainsFunc(h.Ledger.Handovers, func(step fake.Handover) bool { return step.Via == fake.ViaWebhook }) {
		proofs := []fake.Proof{fake.WrongProof, fake.NoProof}
		if t.Profile.Inbound.DatedProof {
			proofs = append(proofs, fake.StaleProof)
		}
		for _, proof := range proofs {
			forged := c.with("forged-with-" + string(proof) + "-proof")
			forged.Plan.Steps = []crashsim.Step{with(c.Plan.Steps[0], func(u *crashsim.Utterance) { u.Forged = proof })}
			cases = append(cases, forged)
		}
	}
	return cases
}

// ofReflection has the answer come back before its receipt, with none, or after a restart.
func (t troubles) ofReflection(c Case, h *crashsim.History) []Case {
	answering := *h
	answering.Passed = slices.DeleteFunc(slices.Clone(h.Passed), isHandover)
	return t.ofNotice(c, &answering)
}

// ofRedelivery has the repeat come to a new process, after the first has dealt with the message.
func (t troubles) ofRedelivery(c Case, h *crashsim.History) []Case {
	return t.sweep(c, slices.DeleteFunc(slices.Clone(h.Passed), func(p crashsim.Passage) bool { return p.Op != crashsim.OpCommitEvent }))
}

var handoverStages = []crashsim.Op{
	crashsim.OpOffer, crashsim.OpInbound, crashsim.OpRecordEvent, crashsim.OpDispatch, crashsim.OpCommitEvent, crashsim.OpPermit, crashsim.OpAck,
}

func isHandover(p crashsim.Passage) bool { return slices.Contains(handoverStages, p.Op) }

// failing has an inbound call fail. A bot that keeps its own position may go back to the
// message only when it next starts, so there the case ends with a restart.
func (t troubles) failing(c Case, at crashsim.Point) Case {
	failed := c.withFault(failingDisk, at)
	if !t.Profile.Inbound.Acknowledged {
		failed.Plan.Steps = append(slices.Clip(c.Plan.Steps), restart)
	}
	return failed
}

// ofHandover troubles the way of a message from the platform to the handler, and back.
func (t troubles) ofHandover(c Case, h *crashsim.History) (cases []Case) {
	// The order in which they are passed is a matter of timing.
	stages := slices.DeleteFunc(slices.Clone(h.Passed), func(p crashsim.Passage) bool { return !isHandover(p) || p.Step > 1 })
	slices.SortFunc(stages, func(a, b crashsim.Passage) int {
		return (a.Step-b.Step)*len(handoverStages) + slices.Index(handoverStages, a.Op) - slices.Index(handoverStages, b.Op)
	})
	polled := slices.ContainsFunc(h.Ledger.Handovers, func(step fake.Handover) bool { return step.Via == fake.ViaPoll })
	for _, p := range stages {
		switch {
		case p.Op == crashsim.OpInbound:
			slow, record := c.withFault(slowDisk, p.Point), p.Point
			record.Op = crashsim.OpRecordEvent
			cases = append(cases, slow, slow.withCrash("crash", crashsim.Crash{At: record}))
			if (t.route == direct || t.Thorough) && t.Adapter.Capabilities.Receive.AckPolicy.Kind != lifecycle.AckImmediate {
				cases = append(cases, t.failing(c, p.Point))
			}
		case p.Op == crashsim.OpOffer && polled && t.route == direct && len(c.Plan.Steps) == 1:
			// Some clients notice an answer that is cut short only at their own, long time-out.
			for _, f := range wireFaults {
				if slices.Contains([]fake.FaultKind{fake.ServerErrorAfter, fake.ProxyAfter, fake.ResetAfter, fake.Throttle}, f.Kind) {
					cases = append(cases, c.withFault(f, p.Point))
				}
			}
		case p.Op == crashsim.OpOffer || p.Op == crashsim.OpAck:
			cases = append(cases, c.withFault(lostRequest, p.Point))
		}
	}
	if t.route == direct || t.route == thread || t.Thorough {
		cases = append(cases, t.sweep(c, stages)...)
	}
	return cases
}
