package boltstore_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
)

func Example() {
	dir, err := os.MkdirTemp("", "intents")
	if err != nil {
		log.Fatal(err)
	}
	store, err := boltstore.Open(filepath.Join(dir, "intents.db"))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := lifecycle.Open(lifecycle.Config{Store: store})
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	defer store.Close()

	fmt.Println(len(engine.Parked()), "intents wait for an operator")
	// Output: 0 intents wait for an operator
}
