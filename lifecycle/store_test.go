package lifecycle_test

import (
	"path/filepath"
	"strconv"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
	"github.com/conform/conform/lifecycle/memstore"
)

var _ = DescribeTableSubtree("a store", func(open func() RecordStore) {
	var store RecordStore
	BeforeEach(func() { store = open() })

	It("starts empty", func() {
		Expect(store.Unfinished()).To(BeEmpty())
		_, found, err := store.Get("a")
		Expect(err).NotTo(HaveOccurred())
		Expect(found).To(BeFalse())
	})

	DescribeTable("reads the last write", func(sync Sync) {
		last := Intent{ID: "a", Status: StatusSent, Message: say("alice", "a").Message}
		Expect(store.Put(Intent{ID: "a", Status: StatusPending}, Synced)).To(Succeed())
		Expect(store.Put(last, sync)).To(Succeed())
		intent, found, err := store.Get("a")
		Expect(err).NotTo(HaveOccurred())
		Expect(found).To(BeTrue())
		Expect(intent).To(Equal(last))
		Expect(store.Unfinished()).To(BeEmpty())
	},
		Entry("when synced", Synced), Entry("when unsynced", Unsynced),
	)

	It("lists what may still move, by sequence", func() {
		unfinished := []Intent{
			{ID: "z", Sequence: 1, Status: StatusSending},
			{ID: "y", Sequence: 2, Status: StatusUnknown, Parked: true},
			{ID: "x", Sequence: 9, Status: StatusSent, AfterCommitDue: true},
			{ID: "w", Sequence: 10, Status: StatusFailed, Failure: &Failure{Kind: KindAuth}},
			{ID: "v", Sequence: 11, Status: StatusPending, Live: LiveState{Stage: StageWriting}},
			{ID: "u", Sequence: 12, Status: StatusSent, Live: LiveState{Stage: StageEnded, Stream: []byte("1")}},
		}
		finished := []Intent{
			{ID: "a", Status: StatusSent},
			{ID: "b", Status: StatusCancelled},
			{ID: "c", Status: StatusFailed, Failure: &Failure{Kind: KindNotFound}},
		}
		for _, intent := range append(finished, unfinished...) {
			Expect(store.Put(intent, Synced)).To(Succeed())
		}
		Expect(store.Unfinished()).To(Equal(unfinished))
	})

	It("keeps records apart from intents, and reads the last write of one", func() {
		Expect(store.Put(Intent{ID: "a"}, Synced)).To(Succeed())
		_, found, err := store.GetRecord("a")
		Expect(err).NotTo(HaveOccurred())
		Expect(found).To(BeFalse())

		last := Record{ID: "a", Status: RecordHandled, Event: said("room", "hi", byBot, tagged, mentioning), CreatedAt: 5}
		Expect(store.PutRecord(Record{ID: "a", Status: RecordOpen})).To(Succeed())
		Expect(store.PutRecord(last)).To(Succeed())
		record, found, err := store.GetRecord("a")
		Expect(err).NotTo(HaveOccurred())
		Expect(found).To(BeTrue())
		Expect(record).To(Equal(last))
		Expect(store.OpenRecords()).To(BeEmpty())
		Expect(store.Unfinished()).To(HaveLen(1))
	})

	It("lists the open records, by sequence", func() {
		open := []Record{{ID: "z", Sequence: 2, Status: RecordOpen}, {ID: "y", Sequence: 9, Status: RecordOpen}, {ID: "x", Sequence: 10, Status: RecordOpen}}
		closed := []Record{{ID: "a", Status: RecordHandled}, {ID: "b", Status: RecordEcho}, {ID: "c", Status: RecordNotice}}
		for _, record := range append(closed, open...) {
			Expect(store.PutRecord(record)).To(Succeed())
		}
		Expect(store.OpenRecords()).To(Equal(open))
	})

	It("takes writes side by side", func() {
		var writers sync.WaitGroup
		for i := range 10 {
			writers.Go(func() {
				defer GinkgoRecover()
				Expect(store.Put(Intent{ID: strconv.Itoa(i)}, i%2 == 0)).To(Succeed())
				Expect(store.PutRecord(Record{ID: strconv.Itoa(i), Status: RecordOpen})).To(Succeed())
				Expect(store.Unfinished()).NotTo(BeEmpty())
			})
		}
		writers.Wait()
		Expect(store.Unfinished()).To(HaveLen(10))
		Expect(store.OpenRecords()).To(HaveLen(10))
	})
},
	Entry("in memory", func() RecordStore { return memstore.New() }),
	Entry("on disk", func() RecordStore {
		store, err := boltstore.Open(filepath.Join(GinkgoT().TempDir(), "intents.db"))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(store.Close)
		return store
	}),
)

var _ = It("has the store in memory keep, in a crash, a record and every write before it", func() {
	store := memstore.New()
	Expect(store.Put(Intent{ID: "before"}, Unsynced)).To(Succeed())
	Expect(store.PutRecord(Record{ID: "r", Status: RecordOpen})).To(Succeed())
	Expect(store.Put(Intent{ID: "after"}, Unsynced)).To(Succeed())
	store.Crash()
	Expect(store.Unfinished()).To(ConsistOf(Intent{ID: "before"}))
	Expect(store.OpenRecords()).To(HaveLen(1))
})
