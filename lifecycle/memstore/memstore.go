package memstore

import (
	"cmp"
	"slices"
	"sync"

	"github.com/conform/conform/lifecycle"
)

// Store keeps intents and records in memory.
type Store struct {
	mu      sync.Mutex
	intents map[string]*lifecycle.Intent
	// undo holds each intent written since the last synced write as it was then, or nil
	// if there was none.
	undo    map[string]*lifecycle.Intent
	records map[string]lifecycle.Record
}

// New makes an empty store.
func New() *Store {
	return &Store{intents: map[string]*lifecycle.Intent{}, undo: map[string]*lifecycle.Intent{}, records: map[string]lifecycle.Record{}}
}

// Put implements lifecycle.Store.
func (s *Store) Put(intent lifecycle.Intent, sync lifecycle.Sync) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.intents[intent.ID]
	if sync == lifecycle.Synced {
		clear(s.undo)
	} else if _, saved := s.undo[intent.ID]; !saved {
		s.undo[intent.ID], kept = kept, nil
	}
	if kept == nil {
		kept = new(lifecycle.Intent)
		s.intents[intent.ID] = kept
	}
	*kept = intent
	return nil
}

// Get implements lifecycle.Store.
func (s *Store) Get(id string) (lifecycle.Intent, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if intent := s.intents[id]; intent != nil {
		return *intent, true, nil
	}
	return lifecycle.Intent{}, false, nil
}

// Unfinished implements lifecycle.Store.
func (s *Store) Unfinished() ([]lifecycle.Intent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var unfinished []lifecycle.Intent
	for _, intent := range s.intents {
		if !intent.Finished() {
			unfinished = append(unfinished, *intent)
		}
	}
	slices.SortFunc(unfinished, func(a, b lifecycle.Intent) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return unfinished, nil
}

// PutRecord implements lifecycle.RecordStore.
func (s *Store) PutRecord(record lifecycle.Record) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[record.ID] = record
	clear(s.undo)
	return nil
}

// GetRecord implements lifecycle.RecordStore.
func (s *Store) GetRecord(id string) (lifecycle.Record, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record, found := s.records[id]
	return record, found, nil
}

// OpenRecords implements lifecycle.RecordStore.
func (s *Store) OpenRecords() (open []lifecycle.Record, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, record := range s.records {
		if record.Status == lifecycle.RecordOpen {
			open = append(open, record)
		}
	}
	slices.SortFunc(open, func(a, b lifecycle.Record) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return open, nil
}

// Crash drops the writes made since the last synced one.
func (s *Store) Crash() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, before := range s.undo {
		if s.intents[id] = before; before == nil {
			delete(s.intents, id)
		}
	}
	clear(s.undo)
}
