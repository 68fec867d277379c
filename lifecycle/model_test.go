package lifecycle_test

import (
	"context"
	"errors"
	"flag"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	. "github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
	"github.com/conform/conform/lifecycle/memstore"
)

// TestModel runs random histories against the model. It is no Ginkgo spec, since rapid
// reports and replays a failure by the name of a Go test.
func TestModel(t *testing.T) {
	t.Run("in memory", func(t *testing.T) {
		checkModel(t, "2000", func(*rapid.T) func() RecordStore {
			store := memstore.New()
			return func() RecordStore { store.Crash(); return store }
		})
	})
	t.Run("on disk", func(t *testing.T) {
		checkModel(t, "30", func(rt *rapid.T) func() RecordStore {
			path, store := filepath.Join(t.TempDir(), "model.db"), (*boltstore.Store)(nil)
			rt.Cleanup(func() { _ = store.Close() })
			return func() RecordStore {
				var err error
				if store != nil {
					NewWithT(rt).Expect(store.Close()).To(Succeed())
				}
				store, err = boltstore.Open(path)
				NewWithT(rt).Expect(err).NotTo(HaveOccurred())
				return store
			}
		})
	})
}

func checkModel(t *testing.T, checks string, newStore func(*rapid.T) (reopen func() RecordStore)) {
	for name, value := range map[string]string{"rapid.checks": checks, "rapid.seed": "1", "rapid.nofailfile": "true"} {
		// Setting the value itself leaves flag.Visit to list only what was typed.
		typed := false
		flag.Visit(func(f *flag.Flag) { typed = typed || f.Name == name })
		if !typed {
			NewWithT(t).Expect(flag.Lookup(name).Value.Set(value)).To(Succeed())
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, newStore(t))
		t.Repeat(m.actions())
		m.heal()
		m.checkEnd()
	})
}

// machine is an engine, the faults that wait for it, and the model of what it has promised.
type machine struct {
	Gomega
	*chat
	engine *Engine
	reopen func() RecordStore
	store  *gatedStore
	clock  *clock

	// platformFaults and storeFaults decide the next calls and writes. Once dead, the
	// process has no effect on either.
	platformFaults, storeFaults []fault
	dead                        bool
	// pausedUntil is the end of the wait that the platform has asked of pausedBy.
	pausedUntil time.Duration
	pausedBy    *promise

	promises []*promise
	offers   []*offer
}

// fault is an outcome, after which the process may die.
type fault struct {
	outcome
	kills bool
}

// promise is one outbound message. Its units read NAME.0, NAME.1, and its drafts NAME.draft.
type promise struct {
	name, key, chat string
	units           int
	mode            LiveMode
	// writing is its handle, until that is used up or lost.
	writing *Live
	// owed says that the engine has taken its final, and inLine that it did so at the first try.
	owed, inLine bool
	// refused says that the platform has refused a call for good.
	refused, dismissed bool
	resends, troubles  int
}

// offer is one inbound event.
type offer struct {
	event  Event
	drop   Drop
	answer *promise
	// recorded is certain; tried says that a write failed, and may have landed.
	recorded, tried bool
	heard           bool
	safe            <-chan struct{}
}

func newMachine(t *rapid.T, reopen func() RecordStore) *machine {
	can := able(rapid.SampledFrom([]DeliveryCapabilities{keyed, reconciled, replayed, bare, {IdempotencyKey: true, Reconcile: true}}).Draw(t, "delivery"))
	can.Delivery.Hooks, can.Receive.AckPolicy.Kind = rapid.Bool().Draw(t, "hooks"), AckAfterDurableSend
	m := &machine{Gomega: NewWithT(t), chat: newChat(can), reopen: reopen, clock: &clock{}}
	m.fault = m.platformCall
	m.restart()
	return m
}

func (m *machine) restart() {
	m.dead, m.store = false, &gatedStore{RecordStore: m.reopen()}
	var err error
	m.engine, err = Open(Config{Store: m.store, Clock: m.clock, Handler: m.handle})
	m.Expect(err).NotTo(HaveOccurred())
	m.engine.Attach("bot", m.chat, m.can)
	m.store.gate = m.storeWrite
	for _, p := range m.promises {
		p.writing = nil
	}
	// A preview that never showed leaves no intent to remember its wait.
	if m.pausedBy != nil && m.pausedBy.mode != "" {
		m.pausedUntil = 0
	}
}

func (m *machine) next(faults *[]fault) outcome {
	if m.dead {
		return outcome{err: errors.New("the process is dead")}
	} else if len(*faults) == 0 {
		return lands
	}
	next := (*faults)[0]
	*faults, m.dead = (*faults)[1:], next.kills
	return next.outcome
}

func (m *machine) storeWrite(row any) outcome {
	next := m.next(&m.storeFaults)
	if intent, ok := row.(Intent); ok && next.err != nil {
		m.pausedUntil = 0
		m.promiseOf(intent.Message.ID).troubles++
	}
	return next
}

func (m *machine) platformCall(_ context.Context, made call) outcome {
	name := made.message.ID
	if n, err := strconv.Atoi(made.text); err == nil && made.method == "delete" {
		name = m.posts[n-1].Text
	}
	p := m.promiseOf(name)
	_, stored := m.intentOf(p)
	m.Expect(stored).To(BeTrue(), "%s for %s comes before its intent", made.method, p.name)
	m.Expect(m.clock.elapsed()).To(BeNumerically(">=", m.pausedUntil), "%s for %s comes during a rate limit", made.method, p.name)
	next := m.next(&m.platformFaults)
	if next.err != nil {
		failure := FailureOf(next.err)
		p.troubles, p.refused = p.troubles+1, p.refused || failure.Kind.Permanent()
		m.pausedUntil, m.pausedBy = m.clock.elapsed()+time.Duration(failure.RetryAfterMs)*time.Millisecond, p
	}
	return next
}

func (m *machine) promiseOf(text string) *promise {
	name, _, _ := strings.Cut(text, ".")
	return m.promises[slices.IndexFunc(m.promises, func(p *promise) bool { return p.name == name })]
}

func (m *machine) intentOf(p *promise) (Intent, bool) {
	intent, found, err := m.store.Get(WriteKey("", "bot", p.key))
	m.Expect(err).NotTo(HaveOccurred())
	return intent, found
}
