package lifecycle_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	. "github.com/conform/conform/lifecycle"
)

var (
	modes          = []LiveMode{LivePartial, LiveNative, LiveProgress, LiveBlock}
	platformFaults = []fault{
		{outcome: ackLost}, {outcome: vanishes}, {outcome: refused(KindTransient)}, {outcome: limited(20*time.Second, "")},
		{outcome: lands, kills: true}, {outcome: vanishes, kills: true}, {outcome: lands},
		{outcome: refused(KindAuth)}, {outcome: refused(KindInvalidPayload)},
	}
	storeFaults = []fault{
		{outcome: outcome{err: errDisk}, kills: true}, {outcome: lands, kills: true},
		{outcome: outcome{err: errDisk}}, {outcome: outcome{lands: true, err: errDisk}},
	}
)

func (m *machine) actions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"": func(*rapid.T) {
			if m.dead {
				m.restart()
			}
			m.check()
		},
		"submit": func(t *rapid.T) {
			p := m.promise(t, "")
			m.submit(p)
			p.inLine = p.owed
		},
		"submit again": func(t *rapid.T) {
			pick(t, m.promises, func(p *promise) bool { return p.key == p.name && p.units > 0 }, m.submit)
		},
		"write":   m.write,
		"offer":   m.offer,
		"work":    m.work,
		"wait":    func(t *rapid.T) { m.clock.skip(time.Duration(rapid.IntRange(1, 90).Draw(t, "seconds")) * time.Second) },
		"crash":   func(*rapid.T) { m.dead = true },
		"operate": m.operate,
		"platform fault": func(t *rapid.T) {
			m.platformFaults = append(m.platformFaults, rapid.SliceOfN(rapid.SampledFrom(platformFaults), 1, 3).Draw(t, "faults")...)
		},
		"store fault": func(t *rapid.T) {
			m.storeFaults = append(m.storeFaults, times(rapid.IntRange(0, 9).Draw(t, "after"), fault{outcome: lands})...)
			m.storeFaults = append(m.storeFaults, rapid.SampledFrom(storeFaults).Draw(t, "fault"))
		},
		"delete a preview": func(t *rapid.T) {
			pick(t, m.visible(), isDraft, func(p post) { m.withKey(p.Key).Deleted = true })
		},
	}
}

// pick acts on one of those that fit, if any does.
func pick[T any](t *rapid.T, all []T, fits func(T) bool, act func(T)) {
	if all = slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !fits(one) }); len(all) > 0 {
		act(all[rapid.IntRange(0, len(all)-1).Draw(t, "which")])
	}
}

func (m *machine) promise(t *rapid.T, mode LiveMode) *promise {
	name := fmt.Sprint("m", len(m.promises))
	p := &promise{name: name, key: name, mode: mode, chat: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "chat"), units: rapid.IntRange(1, 2).Draw(t, "units")}
	m.promises = append(m.promises, p)
	return p
}

func (p *promise) texts() (texts []string) {
	for n := range p.units {
		texts = append(texts, fmt.Sprint(p.name, ".", n))
	}
	return texts
}

func (p *promise) request() Request {
	request := say(p.chat, p.texts()...)
	request.Message.ID, request.IdempotencyKey = p.name, p.key
	return request
}

// took reports whether a call got past the store.
func took(err error) bool { return !errors.Is(err, ErrStore) }

func (m *machine) submit(p *promise) {
	_, err := m.engine.Submit(p.request())
	p.owed, p.writing = p.owed || took(err), nil
}

// write takes a live message one step on, and begins one if none is being written.
func (m *machine) write(t *rapid.T) {
	if !slices.ContainsFunc(m.promises, func(p *promise) bool { return p.writing != nil }) {
		p := m.promise(t, rapid.SampledFrom(modes).Draw(t, "mode"))
		p.writing, _ = m.engine.Begin(LiveRequest{Request: p.request(), Mode: p.mode})
	}
	pick(t, m.promises, func(p *promise) bool { return p.writing != nil }, func(p *promise) {
		live := p.writing
		live.Update(fmt.Sprint(p.name, ".draft ", rapid.IntRange(0, 2).Draw(t, "draft")))
		switch rapid.SampledFrom([]string{"flush", "flush", "update", "finalize", "cancel"}).Draw(t, "step") {
		case "flush":
			m.briefly(t, live.Flush)
		case "finalize":
			m.briefly(t, func(ctx context.Context) error {
				p.owed, p.writing = took(errorOf(live.Finalize(ctx, p.request().Message))), nil
				return nil
			})
		case "cancel":
			// Its key can have no final, so it is not submitted again.
			p.units, p.writing = 0, nil
			m.briefly(t, func(ctx context.Context) error { return live.Cancel(ctx, "stopped") })
		}
	})
}

// briefly gives up on work after a few waits.
func (m *machine) briefly(t *rapid.T, work func(context.Context) error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	waits := rapid.IntRange(0, 20).Draw(t, "waits")
	m.clock.onSleep = func(context.Context) {
		if waits--; waits < 0 {
			stop()
		}
		m.clock.skip(time.Second)
	}
	m.Expect(work(ctx)).To(Or(Succeed(), MatchError(context.Canceled), MatchError(ErrStore)))
	m.clock.onSleep = nil
}

func (m *machine) work(t *rapid.T) { m.briefly(t, m.engine.Drain) }

func (m *machine) operate(t *rapid.T) {
	_ = m.engine.Reconfigured("bot")
	pick(t, m.engine.Parked(), always, func(parked Intent) {
		if p := m.promiseOf(parked.Message.ID); rapid.Bool().Draw(t, "dismiss") {
			p.dismissed, _ = true, m.engine.Dismiss(parked.ID)
		} else {
			p.resends, _ = p.resends+1, m.engine.Resend(parked.ID)
		}
	})
}

// offer passes on a new event, or an earlier one again.
func (m *machine) offer(t *rapid.T) {
	n := rapid.IntRange(0, 2*len(m.offers)).Draw(t, "event")
	if n >= len(m.offers) {
		n = len(m.offers)
		p := m.promise(t, rapid.SampledFrom([]LiveMode{"", LivePartial, LiveNative}).Draw(t, "mode"))
		p.key = ""
		drop := rapid.SampledFrom([]Drop{"", "", "", DropOwnEcho, DropNoticeEcho, DropUnauthorized}).Draw(t, "drop")
		changes := map[Drop][]func(*Event){DropOwnEcho: {bySelf}, DropNoticeEcho: {byBot, tagged}, DropUnauthorized: {byBot}}[drop]
		m.offers = append(m.offers, &offer{event: said(p.chat, p.name, changes...), drop: drop, answer: p})
	}
	o := m.offers[n]
	ticket, err := m.engine.Accept(o.event)
	if err != nil {
		m.Expect(err).To(MatchError(ErrStore))
		o.tried = true
		return
	}
	want := dispatched
	if o.drop != "" {
		want = droppedAs(o.drop)
	}
	if o.recorded {
		want = duplicate
	} else if o.tried {
		want = Or(want, duplicate)
	}
	m.Expect(ticket).To(want)
	o.recorded, o.safe = o.drop == "" || o.drop == DropNoticeEcho, ticket.Safe
}

func (m *machine) handle(ctx context.Context, d *Dispatch) error {
	o := m.offers[slices.IndexFunc(m.offers, func(o *offer) bool { return o.event.Message.ID == d.Message.ID })]
	m.checkDispatch(o)
	p := o.answer
	request := d.Request(p.request().Message)
	p.key, o.heard = request.IdempotencyKey, true
	if p.mode != "" {
		live, err := m.engine.Begin(LiveRequest{Request: request, Mode: p.mode})
		if err != nil {
			return err
		}
		live.Update(p.name + ".draft")
		if err := live.Flush(ctx); err != nil {
			return err
		}
	}
	_, err := m.engine.Send(ctx, request)
	p.owed = p.owed || took(err)
	return err
}

// heal ends the faults, and has an operator send again whatever is parked.
func (m *machine) heal() {
	m.platformFaults, m.storeFaults = nil, nil
	m.restart()
	m.Expect(m.engine.Drain(ctx)).To(Succeed())
	m.check()
	m.Expect(m.engine.Reconfigured("bot")).To(Succeed())
	for _, parked := range m.engine.Parked() {
		m.promiseOf(parked.Message.ID).resends++
		m.Expect(m.engine.Resend(parked.ID)).To(Succeed())
	}
	m.Expect(m.engine.Drain(ctx)).To(Succeed())
	m.check()
}
