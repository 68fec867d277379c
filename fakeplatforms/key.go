package fakeplatforms

import (
	"slices"
	"time"
)

// keyUse is what the first request under an idempotency key did.
type keyUse struct {
	at       time.Time
	entries  []*Message
	messages []int
}

// UseKey gives the request an idempotency key, which counts within scope for
// this account and is forgotten after window. If the key is known, Post returns
// what it returned the first time, and nothing changes.
func (c *Call) UseKey(key, scope string, window time.Duration) {
	c.record.Key, c.keyScope = key, "\x00"+scope+"\x00"+key
	if first, known := c.world.keys.Get(c.Account.UserID + c.keyScope); known && c.record.At.Sub(first.at) < window {
		c.record.Repeat, c.record.Messages, c.entries = true, first.messages, first.entries
	}
}

// KeyIsTaken reports whether another bot has used the key that was given to UseKey, in that scope.
func (c *Call) KeyIsTaken() bool {
	return c.keyScope != "" && slices.ContainsFunc(c.world.accounts, func(other *Account) bool {
		_, used := c.world.keys.Get(other.UserID + c.keyScope)
		return used && other != c.Account
	})
}

func (c *Call) rememberKey() {
	if c.keyScope == "" || !c.record.Applied {
		return
	}
	weight := len(c.keyScope)
	for _, entry := range c.entries {
		weight += contentBytes(entry, c.Body)
	}
	c.world.keys.Put(c.Account.UserID+c.keyScope, keyUse{at: c.record.At, entries: c.entries, messages: c.record.Messages}, weight, Retained)
}
