package inspector

import (
	"cmp"
	"slices"
	"sync"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/recent"
	"github.com/conform/conform/fakeplatforms/internal/wakeup"
)

// list is one of a journal's lists. Each is trimmed by itself, so polls push out no message.
type list int

const (
	messages list = iota
	requests
	handovers
)

var listNames = [...]string{"messages", "requests", "handovers"}

// journal is a [fake.Watcher] that numbers what happens in a world, so that a reader can
// ask for only what is new.
type journal struct {
	mu    sync.Mutex
	seq   int
	lists [len(listNames)]struct {
		recent.List[entry]
		// dropped is the seq of the latest entry that was trimmed away.
		dropped int
	}
	grown map[interest]*wakeup.Signal
}

// interest is what a reader waits for, roughly: enough that most entries wake no one.
type interest struct {
	list list
	chat string
}

// anyList is the interest of a reader of several lists.
const anyList list = -1

type entry struct {
	seq  int
	list list
	traits
	shown stamped
}

type stamped interface{ set(seq int) }

// traits are what a reader can pick entries by.
type traits struct{ chat, id, fromBot, effect, stage string }

// fit takes an empty trait of wanted to stand for any.
func (t traits) fit(wanted traits) bool {
	return t == traits{
		cmp.Or(wanted.chat, t.chat), cmp.Or(wanted.id, t.id), cmp.Or(wanted.fromBot, t.fromBot),
		cmp.Or(wanted.effect, t.effect), cmp.Or(wanted.stage, t.stage),
	}
}

func (j *journal) add(to list, t traits, shown stamped, weight int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	l := &j.lists[to]
	dropped := l.dropped
	j.seq++
	shown.set(j.seq)
	l.Add(entry{j.seq, to, t, shown}, weight, fake.Retained, func(old entry) { l.dropped = old.seq })
	for _, met := range []interest{{anyList, ""}, {to, ""}, {to, t.chat}} {
		if signal := j.grown[met]; signal != nil {
			signal.Fire()
		}
	}
	if l.dropped != dropped {
		// Every reader moves on, or it would later be told that it had missed something.
		for _, signal := range j.grown {
			signal.Fire()
		}
		clear(j.grown)
	}
}

// clear goes on counting, so that a reader's place stays good.
func (j *journal) clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	clear(j.lists[:])
}

func (j *journal) latest() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.seq
}

type query struct {
	lists        []list
	after, limit int
	match        traits
}

// excerpt is what a query finds, oldest first. Next is the place to go on from.
type excerpt struct {
	entries       []entry
	next          int
	more, dropped bool
}

// read looks at no entry before the query's place. Grown is closed by the next entry that may fit.
func (j *journal) read(q query) (found excerpt, grown <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, name := range q.lists {
		l := &j.lists[name]
		found.dropped = found.dropped || q.after < l.dropped
		start, _ := slices.BinarySearchFunc(l.Items, q.after+1, func(e entry, seq int) int { return e.seq - seq })
		// One past the limit shows that there are more.
		for i, end := start, len(found.entries)+q.limit+1; i < len(l.Items) && len(found.entries) < end; i++ {
			if l.Items[i].fit(q.match) {
				found.entries = append(found.entries, l.Items[i])
			}
		}
	}
	slices.SortFunc(found.entries, func(a, b entry) int { return a.seq - b.seq })
	found.next = j.seq
	if found.more = len(found.entries) > q.limit; found.more {
		found.entries = found.entries[:q.limit]
		found.next = found.entries[q.limit-1].seq
	}
	wanted := interest{anyList, ""}
	if len(q.lists) == 1 {
		wanted = interest{q.lists[0], q.match.chat}
	}
	if j.grown[wanted] == nil {
		j.grown[wanted] = new(wakeup.Signal)
	}
	return found, j.grown[wanted].Next()
}
