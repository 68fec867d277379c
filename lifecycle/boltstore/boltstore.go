package boltstore

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/conform/conform/lifecycle"
)

// format is the version of the file's layout and of the JSON in it.
const format = "2"

// readable lists the formats that Open takes. Format 1 has no records and no previews, and
// needs only its new buckets.
var readable = []string{"1", format}

var (
	metaBucket = []byte("meta")
	formatKey  = []byte("format")
	intents    = table[lifecycle.Intent]{name: "intent", all: []byte("intents"), open: []byte("unfinished")}
	records    = table[lifecycle.Record]{name: "record", all: []byte("records"), open: []byte("open-records")}
)

// Store keeps intents and records on disk. It syncs every write.
type Store struct{ db *bbolt.DB }

// Open opens the store at path, and makes it if there is none.
func Open(path string) (*Store, error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("the store %s is open in another engine: stop that one first", path)
	} else if err != nil {
		return nil, fmt.Errorf("opening the store %s: %w", path, err)
	}
	if err := db.Update(prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the store %s: %w", path, err), db.Close())
	}
	return &Store{db}, nil
}

func prepare(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, intents.all, intents.open, records.all, records.open} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	meta := tx.Bucket(metaBucket)
	if found := meta.Get(formatKey); found != nil && !slices.Contains(readable, string(found)) {
		return fmt.Errorf("it has format %q and this release reads %s: use the release that wrote it, or a later one", found, format)
	}
	return meta.Put(formatKey, []byte(format))
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// Put implements lifecycle.Store.
func (s *Store) Put(intent lifecycle.Intent, _ lifecycle.Sync) error {
	return intents.put(s.db, intent.ID, intent, !intent.Finished())
}

// Get implements lifecycle.Store.
func (s *Store) Get(id string) (lifecycle.Intent, bool, error) { return intents.get(s.db, id) }

// Unfinished implements lifecycle.Store.
func (s *Store) Unfinished() ([]lifecycle.Intent, error) {
	return intents.listOpen(s.db, func(i lifecycle.Intent) int64 { return i.Sequence })
}

// PutRecord implements lifecycle.RecordStore.
func (s *Store) PutRecord(record lifecycle.Record) error {
	return records.put(s.db, record.ID, record, record.Status == lifecycle.RecordOpen)
}

// GetRecord implements lifecycle.RecordStore.
func (s *Store) GetRecord(id string) (lifecycle.Record, bool, error) { return records.get(s.db, id) }

// OpenRecords implements lifecycle.RecordStore.
func (s *Store) OpenRecords() ([]lifecycle.Record, error) {
	return records.listOpen(s.db, func(r lifecycle.Record) int64 { return r.Sequence })
}
