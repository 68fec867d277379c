// Package markuptest holds what is true of every markup parser, for their fuzz tests and
// benchmarks. Start at [Fuzz].
package markuptest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// Show gives what a reader sees of a source, or "" if that is refused.
type Show func(source string) string

// marks are the pieces that mean something in at least one markup.
var marks = []string{
	"", " ", "\n", "a", "é", `\`, "*", "**", " *a", "a* ", "a_ ", "_", "__", " _a", "~", "||", "`", "``", "```", "[", "![", "]", "](", "](http://a.b)", "(",
	"> ", ">>> ", "- ", "#", "&", "&amp;", "<", ">", "<!--", "<a:", "<b>", "</b>", "<a>", "</a>", "<div>", "<a href=", "http://", "@here", "<@1>",
}

// Fuzz checks that a parser shows text as text: whole characters, no more than a few for each
// that was typed, and none of the source's Greek letters twice or out of order.
func Fuzz(f *testing.F, show Show) {
	for _, mark := range marks {
		f.Add(mark + "α" + mark + " β\n" + mark)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			show(source)
			return
		}
		shown, rest := show(source), source
		if !utf8.ValidString(shown) || len(shown) > 3*len(source) {
			t.Fatalf("%q shows as %q", source, shown)
		}
		for _, letter := range shown {
			var found bool
			// A character reference may stand for any letter, and HTML moves text out of a table.
			if letter < 'α' || letter > 'ω' || strings.Contains(source, "&") || strings.Contains(strings.ToLower(source), "<table") {
				continue
			} else if _, rest, found = strings.Cut(rest, string(letter)); !found {
				t.Fatalf("%q shows as %q, with a stray %c", source, shown, letter)
			}
		}
	})
}

// shape is a source that repeats left and then right, or both by turns.
type shape struct {
	left, right string
	nested      bool
}

func (s shape) String() string {
	if s.nested {
		return fmt.Sprintf("%q within %q", s.left, s.right)
	}
	return fmt.Sprintf("%q", s.left+s.right)
}

// time takes the shortest of some tries, which leaves out most of the machine's noise.
func (s shape) time(show Show, size, tries int) time.Duration {
	n := size / max(1, len(s.left+s.right))
	source := strings.Repeat(s.left+s.right, n)
	if s.nested {
		source = strings.Repeat(s.left, n) + "x" + strings.Repeat(s.right, n)
	}
	shortest := time.Hour
	for range tries {
		began := time.Now()
		show(source)
		shortest = min(shortest, time.Since(began))
	}
	return shortest
}

// Worst looks among all pairs of marks for the source of that size which takes longest. It
// reports the time, and its growth from a quarter of the size: 4 is linear, and 16 quadratic.
func Worst(b *testing.B, size int, show Show) {
	const screeningSize, finalists = 4000, 16
	times := map[shape]time.Duration{}
	var shapes []shape
	slowestFirst := func(size int) {
		for _, s := range shapes {
			times[s] = s.time(show, size, 2)
		}
		slices.SortFunc(shapes, func(a, b shape) int { return cmp.Compare(times[b], times[a]) })
	}
	for b.Loop() {
		shapes = nil
		for _, left := range marks {
			for _, right := range marks {
				shapes = append(shapes, shape{left, right, false}, shape{left, right, true})
			}
		}
		slowestFirst(min(size, screeningSize))
		shapes = shapes[:finalists]
		slowestFirst(size)
	}
	worst := shapes[0]
	b.Log("the slowest are", shapes[:4])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[worst].Seconds()*1000, "worst-ms")
	b.ReportMetric(float64(times[worst])/float64(worst.time(show, size/4, 5)), "growth")
}
