// Package recent holds a list and a map that forget their oldest entries, so that a fake can
// run for ever. Start at [List].
package recent

import "slices"

// Bytes is how much of their latest entries a list and a map are sure to keep.
const Bytes = 64 << 20

// List grows to twice what it is sure to keep, and then drops the older part at once.
type List[T any] struct {
	// Items is oldest first.
	Items   []T
	weights []int
	total   int
}

// Add appends an item that holds on to about weight bytes. The latest keep items stay, as far
// as they fit in Bytes. Forget, unless it is nil, is given each that goes.
func (l *List[T]) Add(item T, weight, keep int, forget func(T)) {
	if len(l.Items) >= 2*keep || l.total > 2*Bytes {
		n := 0
		for ; len(l.Items)-n > keep || l.total > Bytes; n++ {
			if l.total -= l.weights[n]; forget != nil {
				forget(l.Items[n])
			}
		}
		l.Items, l.weights = slices.Delete(l.Items, 0, n), slices.Delete(l.weights, 0, n)
	}
	l.Items, l.weights, l.total = append(l.Items, item), append(l.weights, weight), l.total+weight
}

// Map forgets the keys that were put longest ago, as a List does.
type Map[V any] struct {
	entries map[string]*entry[V]
	order   List[*entry[V]]
}

type entry[V any] struct {
	key    string
	value  V
	weight int
}

// Get finds a key's value.
func (m *Map[V]) Get(key string) (value V, found bool) {
	if e := m.entries[key]; e != nil {
		return e.value, true
	}
	return value, false
}

// Put is [List.Add] for a key. A value weighs at least as much as the one that it replaces,
// of which it may hold a part.
func (m *Map[V]) Put(key string, value V, weight, keep int) {
	if m.entries == nil {
		m.entries = map[string]*entry[V]{}
	}
	if replaced := m.entries[key]; replaced != nil {
		weight = max(weight, replaced.weight)
	}
	e := &entry[V]{key, value, weight}
	m.entries[key] = e
	m.order.Add(e, weight, keep, func(old *entry[V]) {
		if m.entries[old.key] == old {
			delete(m.entries, old.key)
		}
	})
}
