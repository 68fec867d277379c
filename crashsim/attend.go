package crashsim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/conform/conform/lifecycle"
)

// attend deals with the adapter's calls as far as it can now. It reports whether any was more
// than a repeat, and when a slow disk next lets one go on.
func (x *execution) attend() (fresh bool, next <-chan time.Time) {
	for _, l := range x.mailbox.collect() {
		if l.event == nil {
			x.submit(l)
			continue
		}
		fresh = x.isNews(l) || fresh
		x.hear(l)
	}
	var earliest time.Time
	x.unanswered = slices.DeleteFunc(x.unanswered, func(l *letter) bool {
		if x.life.Err() != nil {
			return false
		}
		if l.safe == nil && time.Now().Before(l.notBefore) && !x.wasAcknowledged(l) {
			earliest = cmp.Or(earliest, l.notBefore)
			return false
		}
		if l.safe == nil {
			x.accept(l)
		}
		if !l.isSafe() {
			return false
		}
		x.permit(l)
		return true
	})
	if !earliest.IsZero() {
		next = time.After(time.Until(earliest))
	}
	return fresh, next
}

func (x *execution) submit(l *letter) {
	if x.submits++; x.submits > maxEvents {
		x.interrupt(halt{Endless, fmt.Sprintf("the adapter called submit %d times", maxEvents)})
		return
	}
	x.mu.Lock()
	delivering := x.current.open != nil && x.current.open.Op == OpDeliver
	x.mu.Unlock()
	if l.err = errors.New("submit is for use while deliver is open"); delivering {
		l.message.Channel, l.message.AccountID = x.history.Profile.Name, x.stage.accounts[l.account].ID
		x.note("adapter", "submits the message")
		if record := &x.history.Steps[x.acting]; !slices.Contains(record.Submitted, l.message.ID) {
			record.Submitted = append(record.Submitted, l.message.ID)
		}
		l.receipt, l.err = x.engine.Send(x.life, lifecycle.Request{Message: l.message})
	}
	if x.life.Err() == nil {
		close(l.answered)
	}
}

// tidings is what an event says, whatever its id.
type tidings struct {
	account    int
	class      lifecycle.Class
	chat, text string
}

// isNews reports whether an event has not been passed on in this life, which is then progress.
// An adapter that repeats itself for ever must not hold off a time-out.
func (x *execution) isNews(l *letter) bool {
	key := tidings{l.account, l.event.Class, l.event.Message.Target.ID, l.event.Text()}
	if x.news[key] {
		return false
	}
	x.news[key] = true
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.expecting != "" && x.current.open == nil {
		x.progressAt = time.Now()
	}
	return true
}

func (x *execution) hear(l *letter) {
	if len(x.history.Heard) == maxEvents {
		x.interrupt(halt{Endless, fmt.Sprintf("the adapter passed on %d events", maxEvents)})
	}
	if x.life.Err() != nil {
		return
	}
	m := &l.event.Message
	m.Channel, m.AccountID, m.Direction = x.history.Profile.Name, x.stage.accounts[l.account].ID, lifecycle.Inbound
	l.heard = &Heard{
		Event: *l.event, Account: l.account, Said: x.saidFor(l.account, *l.event), Start: x.stage.world.Mark(),
		Policy: cmp.Or(l.event.AckPolicy.Kind, x.history.Adapter.Capabilities.Receive.AckPolicy.Kind),
	}
	x.history.Heard, x.unanswered = append(x.history.Heard, l.heard), append(x.unanswered, l)
	if point, marked := x.stageOf(OpInbound, l.heard); marked {
		x.mu.Lock()
		fault, planned := x.takeFault(point)
		if l.heard.DiskFailed = fault.Kind == FailingDisk; planned {
			l.heard.Said.notBefore, l.heard.Said.diskWait = time.Now().Add(fault.Wait), fault.Wait
		}
		x.mu.Unlock()
		_ = x.leave(point)
	}
	if l.heard.ofStep(x.plan) {
		l.notBefore = l.heard.Said.notBefore
	}
}

func (x *execution) wasAcknowledged(l *letter) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return l.heard.Said.acknowledged
}

func (x *execution) accept(l *letter) {
	if l.heard.DiskFailed {
		l.refuse(errDiskFailed)
		return
	}
	ticket, err := x.engine.Accept(*l.event)
	heard := l.heard
	if heard.Outcome, heard.Drop, l.safe = ticket.Outcome, ticket.Drop, ticket.Safe; err != nil && x.life.Err() == nil {
		heard.Err = err
		l.refuse(err)
	}
	if err == nil && heard.Said != nil && l.event.Prompts() {
		heard.Said.accepted[l.account] = true
	}
}

func (x *execution) permit(l *letter) {
	point, marked := x.stageOf(OpPermit, l.heard)
	if x.life.Err() != nil {
		return
	}
	l.heard.Answered = x.stage.world.Mark()
	if said := l.heard.Said; marked && l.event.Class == lifecycle.ClassQueued {
		// The disk is as slow again for the record, so that the ack comes first and only the queue has the message.
		said.notBefore = time.Now().Add(said.diskWait)
	}
	close(l.answered)
	if marked {
		_ = x.leave(point)
	}
}
