package richtext

import (
	"cmp"
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Fits reports whether a text goes into one platform message, counted as that
// platform counts. If a text fits, any stretch of it must fit too.
type Fits func(Text) bool

var bareURL = regexp.MustCompile(`https?://[!-~]+`)

// Split cuts the text into chunks that fit, and that join up to it again. It
// cuts after a paragraph if it can, else after a line, a word or a grapheme. A
// link, URL or piece of code that fits in one chunk is never cut; a link that
// does not is spelled out first. For a given limit the time taken is linear.
func (t Text) Split(fits Fits) []Text {
	if len(t) == 0 {
		return nil
	}
	if fits(t) {
		return []Text{t}
	}
	s := newSplitter(t.withoutLongLinks(fits), fits)
	var chunks []Text
	for from := 0; from < len(s.shown); {
		to := s.cut(from, s.reach(from))
		chunks = append(chunks, s.slice(from, to))
		from = to
	}
	return chunks
}

func (t Text) withoutLongLinks(fits Fits) Text {
	kept := make(Text, 0, len(t))
	for url, label := range t.Links() {
		if url == "" || fits(label) {
			kept = append(kept, label...)
		} else {
			kept = append(kept, Span{Text: label.Plain(), Style: label[0].Style & Quote})
		}
	}
	return kept
}

// splitter works in byte offsets into shown.
type splitter struct {
	text  Text
	fits  Fits
	shown string
	// ends holds the offset at which each span ends.
	ends []int
	// glued marks the offsets inside something that should stay whole.
	glued []bool
}

func newSplitter(text Text, fits Fits) *splitter {
	s := &splitter{text: text, fits: fits, shown: text.String()}
	s.glued = make([]bool, len(s.shown)+1)
	offset := 0
	for url, label := range text.Links() {
		start := offset
		for _, span := range label {
			offset += len(span.Text)
			s.ends = append(s.ends, offset)
			if span.Style.Has(Code | CodeBlock) {
				s.glue(offset-len(span.Text), offset)
			}
		}
		if url != "" {
			s.glue(start, offset)
		}
	}
	for _, match := range bareURL.FindAllStringIndex(s.shown, -1) {
		s.glue(match[0], match[1])
	}
	return s
}

func (s *splitter) glue(from, to int) {
	if s.fits(s.slice(from, to)) {
		for offset := from + 1; offset < to; offset++ {
			s.glued[offset] = true
		}
	}
}

func (s *splitter) slice(from, to int) Text {
	var part Text
	for i := sort.SearchInts(s.ends, from+1); from < to; i++ {
		span, end := s.text[i], min(s.ends[i], to)
		span.Text = s.shown[from:end]
		part = append(part, span)
		from = end
	}
	return part
}

// reach finds the end of the longest chunk that fits. It is at least one code
// point, so that splitting ends whatever the limit. The search widens from a
// short window, so that it never measures much more than a chunk.
func (s *splitter) reach(from int) int {
	overflows := func(length int) bool { return !s.fits(s.slice(from, s.runeStart(from+length))) }
	left, window := len(s.shown)-from, 256
	for window < left && !overflows(window) {
		window *= 2
	}
	longest := sort.Search(min(window, left), func(length int) bool { return overflows(length + 1) })
	_, first := utf8.DecodeRuneInString(s.shown[from:])
	return max(s.runeStart(from+longest), from+first)
}

func (s *splitter) runeStart(offset int) int {
	for offset > 0 && offset < len(s.shown) && !utf8.RuneStart(s.shown[offset]) {
		offset--
	}
	return offset
}

// cut picks the best boundary up to reach.
func (s *splitter) cut(from, reach int) int {
	if reach == len(s.shown) {
		return reach
	}
	// Whether a grapheme ends at reach depends on the next code point alone.
	rest, state := s.shown[from:min(reach+utf8.UTFMax, len(s.shown))], -1
	var paragraph, line, word, unglued, grapheme int
	var previous, cluster string
	for offset := from; rest != ""; previous = cluster {
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if offset += len(cluster); offset > reach {
			break
		}
		if grapheme = offset; s.glued[offset] {
			continue
		}
		unglued = offset
		switch {
		case endsLine(cluster) && endsLine(previous):
			paragraph, line, word = offset, offset, offset
		case endsLine(cluster):
			line, word = offset, offset
		case cluster == " " || cluster == "\t":
			word = offset
		}
	}
	// A break in the first half would waste most of a message.
	switch half := (from + unglued) / 2; {
	case paragraph > half:
		return paragraph
	case line > half:
		return line
	default:
		return cmp.Or(word, unglued, grapheme, reach)
	}
}

func endsLine(cluster string) bool { return strings.HasSuffix(cluster, "\n") }
