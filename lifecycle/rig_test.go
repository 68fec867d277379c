package lifecycle_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

var (
	ctx     = context.Background()
	errDisk = errors.New("the disk is full")

	keyed      = DeliveryCapabilities{IdempotencyKey: true}
	reconciled = DeliveryCapabilities{Reconcile: true}
	replayed   = DeliveryCapabilities{ReplayUnknown: true}
	bare       = DeliveryCapabilities{}
)

// The deadline only ends a spec that has failed.
var _ = BeforeSuite(func() {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(time.Millisecond)
})

// rig is an engine on a scripted platform, with one account: "bot".
type rig struct {
	*Engine
	*platform
	store      *flakyStore
	clock      *clock
	hookErrors []error
}

func newRig(delivery DeliveryCapabilities) *rig {
	c := &clock{}
	r := &rig{clock: c, store: &flakyStore{Store: memstore.New()}, platform: newPlatform(delivery, c)}
	r.restart()
	return r
}

// restart loses the engine and its unsynced writes, and mends the store.
func (r *rig) restart() {
	GinkgoHelper()
	r.store.Crash()
	r.store.refuse = nil
	var err error
	r.Engine, err = Open(Config{Store: r.store, Clock: r.clock, OnHookError: func(_ Intent, err error) {
		r.hookErrors = append(r.hookErrors, err)
	}})
	Expect(err).NotTo(HaveOccurred())
	r.attach("bot")
}

func (r *rig) attach(account string) {
	r.Attach(account, r.platform, Capabilities{Delivery: r.delivery})
}

// say is a request with one payload for each text. The first text is its id.
func say(chat string, texts ...string) Request {
	message := Message{ID: texts[0], AccountID: "bot", Target: Target{Kind: TargetDirect, ID: chat}}
	for _, text := range texts {
		message.Payloads = append(message.Payloads, Payload{Text: text})
	}
	return Request{Message: message}
}

// send sends one message to alice.
func (r *rig) send(texts ...string) (Receipt, error) {
	return r.Engine.Send(ctx, say("alice", texts...))
}

// errorOf drops a receipt, which may name parts beside an error.
func errorOf(_ Receipt, err error) error { return err }

func (r *rig) submit(requests ...Request) {
	GinkgoHelper()
	for _, request := range requests {
		Expect(r.Submit(request)).Error().NotTo(HaveOccurred())
	}
}

func (r *rig) drain() {
	GinkgoHelper()
	Expect(r.Drain(ctx)).To(Succeed())
}

func (r *rig) stored(key string) Intent {
	GinkgoHelper()
	intent, found, err := r.store.Get(WriteKey("", "bot", key))
	Expect(err).NotTo(HaveOccurred())
	Expect(found).To(BeTrue(), "the store has no intent %q", key)
	return intent
}

// crashBefore sends until the engine would store a status, and restarts there.
func (r *rig) crashBefore(status Status, texts ...string) {
	GinkgoHelper()
	r.store.refuse = func(intent Intent) bool { return intent.Status == status }
	Expect(errorOf(r.send(texts...))).To(MatchError(errDisk))
	r.restart()
}

// background runs work in a goroutine, which ends with the spec at the latest.
func background(work func(context.Context) error) (result <-chan error, stop func()) {
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, 1)
	var running sync.WaitGroup
	running.Go(func() {
		defer GinkgoRecover()
		ended <- work(ctx)
	})
	DeferCleanup(func() { stop(); running.Wait() })
	return ended, stop
}

func (r *rig) sendInBackground(request Request) (result <-chan error, stop func()) {
	return background(func(ctx context.Context) error {
		_, err := r.Engine.Send(ctx, request)
		return err
	})
}

// clock skips every wait, and counts how often it is read.
type clock struct {
	skipped, reads atomic.Int64
	// onSleep, if set, takes the place of the skip.
	onSleep func(context.Context)
}

func (c *clock) elapsed() time.Duration { return time.Duration(c.skipped.Load()) }

func (c *clock) skip(d time.Duration) { c.skipped.Add(int64(d)) }

func (c *clock) Now() time.Time {
	c.reads.Add(1)
	return time.Unix(1_800_000_000, 0).Add(c.elapsed())
}

func (c *clock) Sleep(ctx context.Context, d time.Duration) {
	if c.onSleep != nil {
		c.onSleep(ctx)
	} else if ctx.Err() == nil {
		c.skip(d)
	}
}

// drainUntilWait does all the work that is due now.
func (r *rig) drainUntilWait() {
	GinkgoHelper()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.clock.onSleep = func(context.Context) { stop() }
	Expect(r.Drain(ctx)).To(MatchError(context.Canceled))
	r.clock.onSleep = nil
}

// flakyStore fails the writes that refuse picks.
type flakyStore struct {
	*memstore.Store
	refuse   func(Intent) bool
	getError error
}

func always(Intent) bool { return true }

func (s *flakyStore) Put(intent Intent, sync Sync) error {
	if s.refuse != nil && s.refuse(intent) {
		return errDisk
	}
	return s.Store.Put(intent, sync)
}

func (s *flakyStore) Get(id string) (Intent, bool, error) {
	if s.getError != nil {
		return Intent{}, false, s.getError
	}
	return s.Store.Get(id)
}
