package memstore_test

import (
	"fmt"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/memstore"
)

// A crash keeps all writes up to the last synced one.
func Example() {
	store := memstore.New()
	_ = store.Put(lifecycle.Intent{ID: "first", Sequence: 1}, lifecycle.Unsynced)
	_ = store.Put(lifecycle.Intent{ID: "second", Sequence: 2}, lifecycle.Synced)
	_ = store.Put(lifecycle.Intent{ID: "third", Sequence: 3}, lifecycle.Unsynced)
	store.Crash()

	intents, _ := store.Unfinished()
	for _, intent := range intents {
		fmt.Println(intent.ID)
	}
	// Output:
	// first
	// second
}
