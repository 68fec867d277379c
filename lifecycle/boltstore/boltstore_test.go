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

	// write makes a file of buckets, keys and values, without the code under test.
	type buckets = map[string]map[string]string
	write := func(content buckets) {
		GinkgoHelper()
		db, err := bbolt.Open(path, 0o600, nil)
		Expect(err).NotTo(HaveOccurred())
		defer db.Close()
		Expect(db.Update(func(tx *bbolt.Tx) error {
			for name, entries := range content {
				bucket, err := tx.CreateBucket([]byte(name))
				Expect(err).NotTo(HaveOccurred())
				for key, value := range entries {
					Expect(bucket.Put([]byte(key), []byte(value))).To(Succeed())
				}
			}
			return nil
		})).To(Succeed())
	}
	withIntent := func(format, intent string) buckets {
		return buckets{"meta": {"format": format}, "intents": {"i1": intent}, "unfinished": {"i1": ""}}
	}
	// Files like these are on users' disks, so they are never regenerated.
	golden := func(name string) string {
		GinkgoHelper()
		content, err := os.ReadFile(filepath.Join("testdata", name))
		Expect(err).NotTo(HaveOccurred())
		return string(content)
	}

	It("holds its intents when opened again", func() {
		store, intent := open(), lifecycle.Intent{ID: "i1", Status: lifecycle.StatusSending}
		Expect(store.Put(intent, lifecycle.Unsynced)).To(Succeed())
		Expect(store.Close()).To(Succeed())
		Expect(open().Unfinished()).To(ConsistOf(intent))
	})

	DescribeTable("loads every field of an intent", func(format string) {
		intent := golden("intent-format-" + format + ".json")
		write(withIntent(format, intent))
		intents, err := open().Unfinished()
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Marshal(intents)).To(MatchJSON("[" + intent + "]"))
	},
		Entry("in format 1", "1"), Entry("in format 2", "2"),
	)

	It("loads every field of a record in format 2", func() {
		record := golden("record-format-2.json")
		write(buckets{"meta": {"format": "2"}, "records": {"r1": record}, "open-records": {"r1": ""}})
		records, err := open().OpenRecords()
		Expect(err).NotTo(HaveOccurred())
		Expect(json.Marshal(records)).To(MatchJSON("[" + record + "]"))
	})

	It("opens whole in format 1, takes records, and is from then on in format 2", func() {
		content := withIntent("1", golden("intent-format-1.json"))
		content["intents"]["i0"] = `{"id":"i0","status":"sent","receipt":{"platformMessageIds":["4"]}}`
		write(content)
		store := open()
		engine, err := lifecycle.Open(lifecycle.Config{Store: store})
		Expect(err).NotTo(HaveOccurred())
		Expect(engine.Parked()).To(ConsistOf(HaveField("ID", "i1")))
		finished, _, err := store.Get("i0")
		Expect(err).NotTo(HaveOccurred())
		Expect(finished.Receipt.PlatformMessageIDs).To(ConsistOf("4"))
		record := lifecycle.Record{ID: "r1", Status: lifecycle.RecordOpen}
		Expect(store.PutRecord(record)).To(Succeed())
		Expect(store.Close()).To(Succeed())

		db, err := bbolt.Open(path, 0o600, nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(db.View(func(tx *bbolt.Tx) error {
			Expect(string(tx.Bucket([]byte("meta")).Get([]byte("format")))).To(Equal("2"))
			return nil
		})).To(Succeed())
		Expect(db.Close()).To(Succeed())
		Expect(open().OpenRecords()).To(ConsistOf(record))
	})

	It("is refused in a newer format, and left as it is", func() {
		write(withIntent("3", "{}"))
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
		write(withIntent("1", "{"))
		Expect(lifecycle.Open(lifecycle.Config{Store: open()})).Error().To(MatchError(ContainSubstring("intent i1")))
	})
})
