package fakeplatforms

import "slices"

// Watcher is told of each entry of a ledger as it is made. It runs with the world locked.
type Watcher interface {
	// Message gets a message as it stands after it was posted, edited or deleted.
	Message(Message)
	Request(Request)
	Handover(Handover)
}

// Watch lets a watcher follow the world from now on, with no copy of its ledger. It
// takes the place of any earlier one.
func (w *World) Watch(watcher Watcher) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watcher = watcher
}

// Look runs look with the world locked, so that it can read the chats. It must not keep them.
func (w *World) Look(look func(chats []*Chat)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	look(w.chats)
}

// Accounts lists the world's bots, oldest first.
func (w *World) Accounts() []*Account {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.accounts)
}
