package crashsim

import (
	"fmt"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// refuseDuring closes the world's port if the plan asks for that at a call. The
// port opens when the call returns, or soon for a call that keeps trying.
func (x *execution) refuseDuring(point Point) (end func()) {
	x.mu.Lock()
	_, refusing := x.takeFault(point)
	x.current.refusing = refusing
	x.mu.Unlock()
	if !refusing {
		return func() {}
	}
	x.stage.world.Unplug()
	x.note("platform", "refuses connections")
	returned, reopened := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(reopened)
		select {
		case <-returned:
		case <-time.After(refuseTime):
		}
		x.mu.Lock()
		x.current.refusing = false
		x.mu.Unlock()
		if err := x.stage.world.Plug(); err != nil {
			x.interrupt(err)
		}
	}()
	return func() { close(returned); <-reopened }
}

// intercept picks the fault for a request. The world is locked.
func (x *execution) intercept(request fake.Request) fake.Fault {
	x.mu.Lock()
	defer x.mu.Unlock()
	current := &x.current
	if x.life == nil || x.life.Err() != nil {
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if request.Effect == fake.Receive {
		x.history.PolledTightly = x.polls.tooMany() || x.history.PolledTightly
		return fake.Fault{}
	}
	if x.requests++; current.open == nil {
		return fake.Fault{}
	}
	if current.requests++; current.requests > maxRequestsPerCall || x.requests > maxRequestsPerCase {
		x.endLife(halt{Endless, fmt.Sprintf("%s was still open after %d requests", current.open.Op, current.requests-1)})
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if current.refusing {
		// The adapter came by another port than the account's.
		return fake.Fault{Kind: fake.ResetBefore}
	}
	if !marksPoint(current.open.Op, request.Effect) {
		return fake.Fault{}
	}
	if current.byEffect == nil {
		current.byEffect = map[fake.Effect]int{}
	}
	current.byEffect[request.Effect]++
	point := current.open.Point
	point.Request, point.Nth = request.Effect, current.byEffect[request.Effect]
	x.history.Passed = append(x.history.Passed, Passage{Point: point, Seq: request.Seq, At: time.Now()})
	return x.troubleAt(point)
}

func (x *execution) troubleAt(point Point) fake.Fault {
	current, now := &x.current, time.Now()
	// A call that sends many chunks is moving. One that tries a few times a minute is not.
	if !current.troubled && point.Nth <= maxChunksPerCall {
		x.progressAt = now
	}
	if x.crashAt(point, false) {
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if x.crashAt(point, true) {
		return fake.Fault{Kind: fake.FreezeAfter}
	}
	if fault, planned := x.takeFault(point); planned {
		current.troubled, x.progressAt = true, now
		if fault.Kind == fake.Hang {
			x.progressAt = now.Add(fault.Wait)
		}
		if fault.Kind == fake.Throttle {
			x.limitedUntil = now.Add(fault.Wait)
		}
		if fault.Lasting {
			current.lasting, current.lastingLeft = fault, lastingRequests-1
		}
		return fault.Fault
	}
	if current.lastingLeft > 0 && point.Request == current.lasting.At.Request && now.Sub(x.progressAt) < lastingPause {
		current.lastingLeft--
		x.progressAt = now
		return current.lasting.Fault
	}
	return fake.Fault{}
}

// interceptHandover picks the fault for an offer or an acknowledgement. The world is locked.
func (x *execution) interceptHandover(step fake.Handover) fake.Fault {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.life == nil || x.life.Err() != nil {
		return fake.Fault{Kind: fake.FreezeBefore}
	}
	if step.Label == 0 || step.Forged {
		return fake.Fault{}
	}
	x.polls = pollRate{}
	said := x.history.Said[step.Label-1]
	if said.Step < 0 || x.history.Bots[x.plan.Steps[said.Step].Account] != step.Account {
		return fake.Fault{}
	}
	// A twin may be acknowledged at once by a client that goes by the other event.
	if step.Stage == fake.Acknowledged && step.Twin {
		return fake.Fault{}
	}
	said.acknowledged = said.acknowledged || step.Stage == fake.Acknowledged
	point, marked := x.firstAt(Op(step.Stage), said.Step)
	switch {
	case x.life.Err() != nil:
		return fake.Fault{Kind: fake.FreezeBefore}
	case !marked:
		return fake.Fault{}
	case x.crashAt(point, true):
		return fake.Fault{Kind: fake.FreezeAfter}
	}
	fault, planned := x.takeFault(point)
	x.disturbed = x.disturbed || planned
	return fault.Fault
}
