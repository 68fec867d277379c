package adapters_test

import (
	"context"
	"sync"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

// This file builds the layers that put a defect in the engine.

// storing changes what is stored of each intent. The running engine keeps its own.
func storing(change func(*lifecycle.Intent)) func(lifecycle.RecordStore) lifecycle.RecordStore {
	return func(store lifecycle.RecordStore) lifecycle.RecordStore { return changingStore{store, change} }
}

type changingStore struct {
	lifecycle.RecordStore
	change func(*lifecycle.Intent)
}

func (s changingStore) Put(intent lifecycle.Intent, sync lifecycle.Sync) error {
	s.change(&intent)
	return s.RecordStore.Put(intent, sync)
}

// recordsInMemory finds only the records that the same life has written.
var recordsInMemory = crashsim.Layers{Store: func(store lifecycle.RecordStore) lifecycle.RecordStore {
	return forgetfulStore{store, map[string]bool{}}
}}

type forgetfulStore struct {
	lifecycle.RecordStore
	written map[string]bool
}

func (s forgetfulStore) PutRecord(record lifecycle.Record) error {
	s.written[record.ID] = true
	return s.RecordStore.PutRecord(record)
}

func (s forgetfulStore) GetRecord(id string) (lifecycle.Record, bool, error) {
	record, found, err := s.RecordStore.GetRecord(id)
	return record, found && (s.written[id] || record.Status != lifecycle.RecordHandled), err
}

// previews is an adapter that knows how far its account's latest intent has come.
type previews struct {
	lifecycle.Adapter
	intents   *sync.Map
	accountID string
}

func aroundPreviews(wrap func(*previews) lifecycle.Adapter) crashsim.Layers {
	intents := new(sync.Map)
	return crashsim.Layers{
		Store: storing(func(i *lifecycle.Intent) {
			intents.Store(i.AccountID, lifecycle.Intent{Status: i.Status, Live: i.Live})
		}),
		Adapter: func(a lifecycle.Adapter) lifecycle.Adapter { return wrap(&previews{Adapter: a, intents: intents}) },
	}
}

// Render comes first for every message, and so tells whose adapter this is.
func (p *previews) Render(ctx context.Context, r lifecycle.RenderRequest) (lifecycle.Batch, error) {
	p.accountID = r.Message.AccountID
	return p.Adapter.Render(ctx, r)
}

func (p *previews) latest() lifecycle.Intent {
	stored, _ := p.intents.Load(p.accountID)
	intent, _ := stored.(lifecycle.Intent)
	return intent
}
