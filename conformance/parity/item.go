package parity

import (
	"fmt"
	"slices"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

// The most that one side of a difference shows.
const (
	shownItems  = 8
	shownFields = 6
	shownRunes  = 72
)

// item is a request, a message, a part or an event.
type item struct {
	title  string
	fields []fake.Field
}

func (it *item) add(name, value string) {
	if value != "" {
		it.fields = append(it.fields, fake.Field{Name: name, Value: value})
	}
}

func (it *item) addIf(name string, holds bool) {
	it.add(name, map[bool]string{true: "yes", false: "no"}[holds])
}

// field has no value if the item lacks it.
func (it item) field(name string) fake.Field {
	if i := slices.IndexFunc(it.fields, func(f fake.Field) bool { return f.Name == name }); i >= 0 {
		return it.fields[i]
	}
	return fake.Field{Name: name}
}

// gap is where two lists of items first part.
type gap struct {
	// title is that of the items. field is the first that differs, and is empty if the lists
	// do not have the same items.
	title, field string
	left, right  []string
}

// matters says whether two values of a field of the items with that title are a difference.
type matters func(title string, left, right fake.Field) bool

func differs(_ string, left, right fake.Field) bool { return left.Value != right.Value }

// contrast gives nil for lists that are alike.
func contrast(left, right []item, matters matters) *gap {
	if !slices.EqualFunc(left, right, func(a, b item) bool { return a.title == b.title }) {
		return &gap{left: outline(left), right: outline(right)}
	}
	for i, l := range left {
		var names []string
		for _, f := range slices.Concat(l.fields, right[i].fields) {
			if !slices.Contains(names, f.Name) && matters(l.title, l.field(f.Name), right[i].field(f.Name)) {
				names = append(names, f.Name)
			}
		}
		if len(names) == 0 {
			continue
		}
		heading := l.title
		if len(left) > 1 {
			heading += fmt.Sprintf(" (%d of %d)", i+1, len(left))
		}
		g := &gap{title: l.title, field: names[0], left: []string{heading}, right: []string{heading}}
		for _, name := range names[:min(len(names), shownFields)] {
			a, b := l.field(name), right[i].field(name)
			at := sharedRunes(a.Value, b.Value)
			g.left, g.right = append(g.left, line(a, at)), append(g.right, line(b, at))
		}
		return g
	}
	return nil
}

func sharedRunes(left, right string) (count int) {
	for a, b := []rune(left), []rune(right); count < min(len(a), len(b)) && a[count] == b[count]; {
		count++
	}
	return count
}

func line(f fake.Field, around int) string {
	if f.Value == "" {
		return "  " + f.Name + ": (none)"
	}
	return "  " + f.Name + ": " + excerpt(f.Value, around)
}

// excerpt keeps the part of a long text that is around one of its characters.
func excerpt(text string, around int) string {
	runes := []rune(text)
	start := max(0, min(around-shownRunes/3, len(runes)-shownRunes))
	end := min(start+shownRunes, len(runes))
	if text = string(runes[start:end]); start > 0 {
		text = "…" + text
	}
	if end < len(runes) {
		text += "…"
	}
	return text
}

// outline gives each item a line, with its longest value.
func outline(items []item) (lines []string) {
	for _, it := range items[:min(len(items), shownItems)] {
		longest := slices.MaxFunc(append([]fake.Field{{}}, it.fields...), func(a, b fake.Field) int { return len(a.Value) - len(b.Value) })
		lines = append(lines, it.title+": "+excerpt(longest.Value, 0))
	}
	if len(items) > shownItems {
		lines = append(lines, "and "+strconv.Itoa(len(items)-shownItems)+" more")
	}
	if len(items) == 0 {
		return []string{"(nothing)"}
	}
	return lines
}

// inFull gives each field a line.
func inFull(items ...[]item) (lines []string) {
	for _, it := range slices.Concat(items...) {
		lines = append(lines, it.title)
		for _, f := range it.fields {
			lines = append(lines, line(f, 0))
		}
	}
	return lines
}
