package crashsim

import (
	"context"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// A message that never comes gives no sign. So the human writes a later one, and a message
// is lost if it is still not there a while after that. Time alone gives no verdict: the
// waits are longer for a case that runs alone, as each failure is made to.
const (
	// beforeProbe is how long to wait before writing the later message.
	beforeProbe = 200 * time.Millisecond
	afterProbe  = time.Second
	// ackWait is the longest that an acknowledgement may follow its permission.
	ackWait     = 2 * time.Second
	aloneFactor = 2
)

// await attends to the adapter until done holds, or it has been silent for limit. Zero means
// no limit. Unless a handler is waiting, the engine works meanwhile.
func (x *execution) await(done func() bool, limit time.Duration) error {
	if x.history.Alone && limit > beforeProbe {
		limit *= aloneFactor
	}
	for since := time.Now(); ; {
		changed := x.stage.world.Changed()
		fresh, slowDisk := x.attend()
		if !x.handling {
			calls := len(x.history.Calls)
			if err := x.engine.Drain(x.life); err != nil {
				return err
			}
			fresh = fresh || len(x.history.Calls) > calls
		}
		if x.life.Err() != nil {
			return context.Cause(x.life)
		}
		if fresh || slowDisk != nil {
			since = time.Now()
		}
		if fresh || x.mayPermit() {
			continue
		}
		var silent <-chan time.Time
		if slowDisk == nil && (done() || limit > 0 && time.Since(since) >= limit) {
			return nil
		} else if limit > 0 {
			silent = time.After(limit - time.Since(since))
		}
		select {
		case <-changed:
		case <-x.mailbox.rung:
		case <-slowDisk:
		case <-silent:
		case <-x.life.Done():
		}
	}
}

func (x *execution) mayPermit() bool {
	return slices.ContainsFunc(x.unanswered, func(l *letter) bool {
		select {
		case <-l.safe:
			return true
		default:
			return false
		}
	})
}

// require is await under the watchdog, which ends the case with that complaint.
func (x *execution) require(complaint string, done func() bool) error {
	x.expect(complaint)
	defer x.expect("")
	return x.await(done, 0)
}

func (x *execution) expect(complaint string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expecting, x.progressAt = complaint, time.Now()
}

func (x *execution) allAccepted() bool {
	return !slices.ContainsFunc(x.history.Said, func(s *Said) bool { return !s.givenUp && slices.Contains(s.accepted, false) })
}

// hearOut waits until all that has been said is answered and acknowledged, or is lost.
func (x *execution) hearOut() error {
	if err := x.await(x.allAccepted, beforeProbe); err != nil {
		return err
	}
	if !x.allAccepted() {
		if err := x.probe(); err != nil {
			return err
		}
		if err := x.await(x.allAccepted, max(afterProbe, x.process.loadingTime())); err != nil {
			return err
		}
		for _, said := range x.history.Said {
			said.givenUp = true
		}
	}
	return x.awaitAcks()
}

// probe has the human write in the direct chat, and waits until every account has passed
// that on. Whatever the platform announced before it has had its chance by then.
func (x *execution) probe() error {
	if err := x.require("it stopped asking for events", x.allListen); err != nil {
		return err
	}
	said := x.remark(x.stage.target(Route{Chat: fake.Direct}), "Is anyone there?")
	return x.require("not every account passed on the next direct message", func() bool { return !slices.Contains(said.accepted, false) })
}

func (x *execution) awaitAcks() error {
	if x.history.NeverAcknowledged {
		return nil
	}
	acknowledged := func() bool { return !slices.ContainsFunc(x.stage.bots, (*fake.Account).OwesAck) }
	limit := ackWait
	if len(x.fired.Faults) > 0 {
		// A client may pause for a good while after a fault.
		limit = x.patience / aloneFactor
	}
	err := x.await(acknowledged, limit)
	x.history.NeverAcknowledged = err == nil && !x.handling && !acknowledged()
	return err
}

// hearLast lets the echoes of the plan's last messages come in.
func (x *execution) hearLast() error {
	if err := x.probe(); err != nil {
		return err
	}
	if slices.ContainsFunc(x.history.Said, func(s *Said) bool { return s.Forged && s.ID != "" }) {
		if err := x.await(x.forgeriesAnswered, afterProbe); err != nil {
			return err
		}
	}
	return x.hearOut()
}

func (x *execution) forgeriesAnswered() bool {
	open := 0
	for _, h := range x.stage.world.Ledger().Handovers {
		if h.Forged && h.Stage == fake.Offered {
			open++
		} else if h.Forged {
			open--
		}
	}
	return open == 0
}

// handle is the gateway's handler. It answers what the plan says to, and nothing else, so
// that a loop ends at its first turn.
func (x *execution) handle(ctx context.Context, dispatch *lifecycle.Dispatch) error {
	heard := x.heardAs(dispatch.Event)
	x.history.Dispatches = append(x.history.Dispatches, Dispatch{Moment: x.stage.world.Mark(), Heard: heard})
	point, marked := x.stageOf(OpDispatch, heard)
	if marked {
		_ = x.leave(point)
	}
	dispatch.Acknowledge()
	if !heard.ofStep(x.plan) || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	i := heard.Said.Step
	step, record := x.plan.Steps[i], &x.history.Steps[i]
	if record.askedAs == "" {
		record.askedAs = dispatch.Message.ID
	}
	if record.askedAs != dispatch.Message.ID || !step.Sends() {
		return nil
	}
	x.handling = true
	defer func() { x.handling = false }()
	if err := x.think(heard, step.Says.Think); err != nil {
		return err
	}
	// The answer goes where the adapter said that the question came from.
	answer := record.Message
	answer.Target, answer.Relation = dispatch.Message.Target, answering(dispatch.Message.ID, dispatch.Message.Target, step.Route.Reply)
	if step.Live != nil {
		return x.write(i, dispatch.Request(answer))
	}
	_, err := dispatch.Send(ctx, answer)
	return x.unlessRecorded(err)
}

func (x *execution) think(heard *Heard, duration time.Duration) error {
	if x.attend(); duration == 0 {
		return nil
	}
	if heard.Answered.Seq > 0 {
		if err := x.awaitAcks(); err != nil {
			return err
		}
	}
	x.note("engine", "takes "+duration.String()+" over its answer")
	x.stage.world.Outwait(duration)
	return nil
}

// heardAs finds the latest call that passed an event on and had it recorded.
func (x *execution) heardAs(event lifecycle.Event) *Heard {
	m := event.Message
	var found *Heard
	for _, heard := range slices.Backward(x.history.Heard) {
		h := heard.Message
		if h.ID == m.ID && h.AccountID == m.AccountID && h.Target.ID == m.Target.ID && heard.Class == event.Class && heard.Outcome != lifecycle.Duplicate {
			if found = heard; heard.Outcome != lifecycle.Dropped {
				return heard
			}
		}
	}
	if found == nil {
		found = &Heard{Event: event}
	}
	return found
}

// ofStep reports whether the event is a step's own message, as told to that step's account.
func (h *Heard) ofStep(plan *Plan) bool {
	return h.Said != nil && h.Said.Step >= 0 && h.Prompts() && !h.Said.Forged && plan.Steps[h.Said.Step].Account == h.Account
}

// stageOf arrives at a stage of an inbound message, if that is a point.
func (x *execution) stageOf(op Op, heard *Heard) (point Point, marked bool) {
	if !heard.ofStep(x.plan) {
		return point, false
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.firstAt(op, heard.Said.Step)
}
