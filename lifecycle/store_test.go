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

var _ = DescribeTableSubtree("a store", func(open func() Store) {
	var store Store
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

	It("takes writes side by side", func() {
		var writers sync.WaitGroup
		for i := range 10 {
			writers.Go(func() {
				defer GinkgoRecover()
				Expect(store.Put(Intent{ID: strconv.Itoa(i)}, i%2 == 0)).To(Succeed())
				Expect(store.Unfinished()).NotTo(BeEmpty())
			})
		}
		writers.Wait()
		Expect(store.Unfinished()).To(HaveLen(10))
	})
},
	Entry("in memory", func() Store { return memstore.New() }),
	Entry("on disk", func() Store {
		store, err := boltstore.Open(filepath.Join(GinkgoT().TempDir(), "intents.db"))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(store.Close)
		return store
	}),
)
