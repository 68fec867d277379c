package lifecycle_test

import (
	"context"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

// able is what an adapter with every live capability declares.
func able(delivery DeliveryCapabilities) Capabilities {
	return Capabilities{
		Text: TextCapabilities{MaxLength: 40}, Delivery: delivery, Origin: OriginNative,
		Live: LiveCapabilities{Edit: true, Delete: true, NativeStream: true, Progress: true, StaleAfterMs: 60_000, FreshOnNotFound: true},
	}
}

// chatRig is an engine on a chat, with the accounts "bot" and "other". A spec may change
// config and can, and then restart.
type chatRig struct {
	*Engine
	*chat
	config Config
	store  *gatedStore
	clock  *clock
	// handle is the handler. By default it answers "re " and the event's text.
	handle Handler

	hearing sync.Mutex
	prompts []string
}

func newChatRig(can Capabilities) *chatRig {
	r := &chatRig{chat: newChat(can), store: &gatedStore{RecordStore: memstore.New()}, clock: &clock{}, handle: answer}
	r.config.Handler = func(ctx context.Context, d *Dispatch) error {
		r.hearing.Lock()
		r.prompts = append(r.prompts, d.Text())
		r.hearing.Unlock()
		return r.handle(ctx, d)
	}
	r.restart()
	return r
}

func answer(ctx context.Context, d *Dispatch) error {
	_, err := d.Send(ctx, d.Answer(Payload{Text: "re " + d.Text()}))
	return err
}

// heard lists the texts that the handler has been given.
func (r *chatRig) heard() []string {
	r.hearing.Lock()
	defer r.hearing.Unlock()
	return slices.Clone(r.prompts)
}

// restart loses the engine and its unsynced writes, and mends the store.
func (r *chatRig) restart() {
	GinkgoHelper()
	r.store.RecordStore.(*memstore.Store).Crash()
	r.store.gate = nil
	r.config.Store, r.config.Clock = r.store, r.clock
	var err error
	r.Engine, err = Open(r.config)
	Expect(err).NotTo(HaveOccurred())
	r.Attach("bot", r.chat, r.can)
	r.Attach("other", r.chat, r.can)
}

func (r *chatRig) drain() {
	GinkgoHelper()
	Expect(r.Drain(ctx)).To(Succeed())
}

func (r *chatRig) accept(event Event) Ticket {
	GinkgoHelper()
	ticket, err := r.Accept(event)
	Expect(err).NotTo(HaveOccurred())
	return ticket
}

func (r *chatRig) stored(key string) Intent {
	GinkgoHelper()
	intent, found, err := r.store.Get(WriteKey("", "bot", key))
	Expect(err).NotTo(HaveOccurred())
	Expect(found).To(BeTrue(), "the store has no intent %q", key)
	return intent
}

// said is what alice writes in a group. The text is also its id.
func said(chat, text string, changes ...func(*Event)) Event {
	event := Event{Message: Message{
		ID: text, AccountID: "bot", Target: Target{Kind: TargetGroup, ID: chat}, Sender: &Sender{ID: "alice"}, Payloads: []Payload{{Text: text}},
	}}
	for _, change := range changes {
		change(&event)
	}
	return event
}

func byBot(e *Event)      { e.Message.Sender = &Sender{ID: "peer", IsBot: true} }
func bySelf(e *Event)     { e.Message.Sender = &Sender{ID: "bot", IsBot: true, IsSelf: true} }
func mentioning(e *Event) { e.Mentioned = true }
func directly(e *Event)   { e.Message.Target.Kind = TargetDirect }
func tagged(e *Event)     { e.Message.Origin = GatewayFailure("missing_api_key") }
func toOther(e *Event)    { e.Message.AccountID = "other" }

func allowing(access Access) func(Event) Access { return func(Event) Access { return access } }

func droppedAs(reason Drop) OmegaMatcher {
	return And(HaveField("Outcome", Dropped), HaveField("Drop", reason), HaveField("Safe", BeClosed()))
}

var (
	dispatched = HaveField("Outcome", Dispatched)
	duplicate  = HaveField("Outcome", Duplicate)
)

// gatedStore asks its gate, if it has one, how each write of an Intent or a Record goes.
type gatedStore struct {
	RecordStore
	gate func(row any) outcome
}

func (s *gatedStore) write(row any, put func() error) error {
	next := lands
	if s.gate != nil {
		next = s.gate(row)
	}
	if next.lands {
		if err := put(); err != nil {
			return err
		}
	}
	return next.err
}

func (s *gatedStore) Put(intent Intent, sync Sync) error {
	return s.write(intent, func() error { return s.RecordStore.Put(intent, sync) })
}

func (s *gatedStore) PutRecord(record Record) error {
	return s.write(record, func() error { return s.RecordStore.PutRecord(record) })
}

// refusing is a gate that fails the writes of the rows that it picks.
func refusing[Row any](picks func(Row) bool) func(any) outcome {
	return func(written any) outcome {
		if row, ok := written.(Row); ok && picks(row) {
			return outcome{err: errDisk}
		}
		return lands
	}
}

func inStatus(status RecordStatus) func(Record) bool {
	return func(r Record) bool { return r.Status == status }
}
