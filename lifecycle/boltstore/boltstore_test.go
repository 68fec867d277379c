package boltstore_test

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.etcd.io/bbolt"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
)

var _ = Describe("a store file", func() {
	var path string
	BeforeEach(func() { path = filepath.Join(GinkgoT().TempDir(), "intents.db") })

	open := func() *boltstore.Store {
		GinkgoHelper()
		store, err := boltstore.Open(path)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(store.Close)
		return store
	}

	// write makes a file with one unfinished intent, without the code under test.
	write := func(format, intent string) {
		GinkgoHelper()
		db, err := bbolt.Open(path, 0o600, nil)
		Expect(err).NotTo(HaveOccurred())
		defer db.Close()
		Expect(db.Update(func(tx *bbolt.Tx) error {
			for name, entry := range map[string][2]string{"meta": {"format", format}, "intents": {"i1", intent}, "unfinished": {"i1", ""}} {
				bucket, err := tx.CreateBucket([]byte(name))
				Expect(err).NotTo(HaveOccurred())
				Expect(bucket.Put([]byte(entry[0]), []byte(entry[1]))).To(Succeed())
			}
			return nil
		})).To(Succeed())
	}

	It("holds its intents when opened again", func() {
		store, intent := open(), lifecycle.Intent{ID: "i1", Status: lifecycle.StatusSending}
		Expect(store.Put(intent, lifecycle.Unsynced)).To(Succeed())
		Expect(store.Close()).To(Succeed())
		Expect(open().Unfinished()).To(ConsistOf(intent))
	})

	// Files like this one are on users' disks, so it is never regenerated.
	It("loads every field of a format 1 intent", func() {
		golden, err := os.ReadFile("testdata/intent-format-1.json")
		Expect(err).NotTo(HaveOccurred())
		write("1", string(golden))
		intents, err := open().Unfinished()
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Marshal(intents)).To(MatchJSON("[" + string(golden) + "]"))
	})

	It("is refused in a newer format, and left as it is", func() {
		write("3", "{}")
		before, err := os.ReadFile(path)
		Expect(err).NotTo(HaveOccurred())
		Expect(boltstore.Open(path)).Error().To(MatchError(ContainSubstring(`format "3"`)))
		Expect(os.ReadFile(path)).To(Equal(before))
	})

	It("is refused while another engine has it", func() {
		open()
		Expect(boltstore.Open(path)).Error().To(MatchError(ContainSubstring("open in another engine")))
	})

	It("stops an engine from opening over an intent that cannot be read", func() {
		write("1", "{")
		Expect(lifecycle.Open(lifecycle.Config{Store: open()})).Error().To(MatchError(ContainSubstring("intent i1")))
	})
})
