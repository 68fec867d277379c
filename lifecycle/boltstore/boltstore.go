// Package boltstore is a lifecycle.Store in one bbolt file. Start at [Open].
package boltstore

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/conform/conform/lifecycle"
)

// format is the version of the file's layout and of the JSON in it.
const format = "1"

var (
	metaBucket    = []byte("meta")
	formatKey     = []byte("format")
	intentsBucket = []byte("intents")
	// unfinishedBucket is a set of ids, so that recovery does not read the whole past.
	unfinishedBucket = []byte("unfinished")
)

// Store keeps intents on disk. It syncs every write.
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
	for _, name := range [][]byte{metaBucket, intentsBucket, unfinishedBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	meta := tx.Bucket(metaBucket)
	if found := meta.Get(formatKey); found != nil && string(found) != format {
		return fmt.Errorf("it has format %q and this release reads %s: use the release that wrote it, or a later one", found, format)
	}
	return meta.Put(formatKey, []byte(format))
}

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// Put implements lifecycle.Store.
func (s *Store) Put(intent lifecycle.Intent, _ lifecycle.Sync) error {
	encoded, err := json.Marshal(intent)
	if err != nil {
		return err
	}
	id := []byte(intent.ID)
	return s.db.Update(func(tx *bbolt.Tx) error {
		if err := tx.Bucket(intentsBucket).Put(id, encoded); err != nil {
			return err
		}
		if intent.Finished() {
			return tx.Bucket(unfinishedBucket).Delete(id)
		}
		return tx.Bucket(unfinishedBucket).Put(id, []byte{})
	})
}

// Get implements lifecycle.Store.
func (s *Store) Get(id string) (intent lifecycle.Intent, found bool, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		encoded := tx.Bucket(intentsBucket).Get([]byte(id))
		if encoded == nil {
			return nil
		}
		err := json.Unmarshal(encoded, &intent)
		found = err == nil
		return err
	})
	return intent, found, err
}

// Unfinished implements lifecycle.Store.
func (s *Store) Unfinished() (intents []lifecycle.Intent, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		return tx.Bucket(unfinishedBucket).ForEach(func(id, _ []byte) error {
			var intent lifecycle.Intent
			if err := json.Unmarshal(tx.Bucket(intentsBucket).Get(id), &intent); err != nil {
				return fmt.Errorf("intent %s: %w", id, err)
			}
			intents = append(intents, intent)
			return nil
		})
	})
	slices.SortFunc(intents, func(a, b lifecycle.Intent) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return intents, err
}
