package state

import (
	"fmt"
	"slices"
	"sync"

	"github.com/conform/conform/lifecycle"
)

const (
	recentVersion = 1
	// maxRecent keeps the file small, since every change writes all of it.
	maxRecent = 1000
)

// Recent maps the 1,000 keys that were last put to their values. A change is on disk before
// it returns, and is not made if it cannot be stored. It is safe for concurrent use.
type Recent[Value any] struct {
	account lifecycle.Account
	name    string

	mu      sync.Mutex
	entries []entry[Value]
}

type entry[Value any] struct {
	Key   string `json:"key"`
	Value Value  `json:"value"`
}

type recentFile[Value any] struct {
	FormatVersion int            `json:"formatVersion"`
	Entries       []entry[Value] `json:"entries"`
}

// OpenRecent reads what the account has stored under a name.
func OpenRecent[Value any](account lifecycle.Account, name string) (*Recent[Value], error) {
	file, err := Load[recentFile[Value]](account, name)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", pathOf(account, name), err)
	} else if file.FormatVersion > recentVersion {
		return nil, fmt.Errorf("%s was written by a later release: upgrade the adapter", pathOf(account, name))
	}
	return &Recent[Value]{account: account, name: name, entries: file.Entries}, nil
}

// Get finds a key's value.
func (r *Recent[Value]) Get(key string) (value Value, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.entries, func(e entry[Value]) bool { return e.Key == key }); i >= 0 {
		return r.entries[i].Value, true
	}
	return value, false
}

// Put stores a value, in place of any that the key had.
func (r *Recent[Value]) Put(key string, value Value) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := slices.DeleteFunc(slices.Clone(r.entries), func(e entry[Value]) bool { return e.Key == key })
	entries = append(entries[max(0, len(entries)+1-maxRecent):], entry[Value]{key, value})
	err := Save(r.account, r.name, recentFile[Value]{recentVersion, entries})
	if err == nil {
		r.entries = entries
	}
	return err
}
