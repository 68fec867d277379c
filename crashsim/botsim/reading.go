package botsim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// changing matches the words that differ from one answer to the next: those with a digit.
var changing = regexp.MustCompile(`[^\s]*\d[^\s]*`)

// wording is a message's text as it would be in any answer.
func (q *question) wording(text string) string {
	for _, marker := range append([]string{q.Says.Marker}, q.marks()...) {
		if marker != "" {
			text = strings.ReplaceAll(text, marker, "0")
		}
	}
	return strings.Join(strings.Fields(changing.ReplaceAllString(text, "0")), " ")
}

func showing(messages []*fake.Message, marker string) []*fake.Message {
	return filter(messages, func(m *fake.Message) bool { return marker != "" && strings.Contains(m.Text, marker) })
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

func (c *chat) visible() []*fake.Message {
	return filter(c.posts, func(m *fake.Message) bool { return !m.Deleted })
}

// marksIn counts the model's markers that a message shows.
func (q *question) marksIn(m *fake.Message) int {
	return len(filter(q.marks(), func(marker string) bool { return strings.Contains(m.Text, marker) }))
}

func (q *question) isNamedIn(m *fake.Message) bool {
	return q.marksIn(m) > 0 || q.Says.Marker != "" && strings.Contains(m.Text, q.Says.Marker)
}

func (s *sitting) usualFor(q *question) *crashsim.Usual {
	route := q.Route
	route.Seat = 0
	return s.habit.Answers[route]
}

func (s *sitting) isAnswered(q *question) bool { return q.said != nil && s.read(q).Missing == 0 }

// read holds what a question's chat shows against what one answer looks like. It runs under mu.
func (s *sitting) read(q *question) *crashsim.Exchange {
	e := &crashsim.Exchange{Said: q.said, Usual: s.usualFor(q)}
	alone, shown := len(q.chat.questions) == 1, q.chat.visible()
	if !alone {
		shown = filter(shown, q.isNamedIn)
	}
	for i, m := range shown {
		if q.isDraft(m, shown[i+1:], e.Usual) {
			e.Drafts = append(e.Drafts, m)
		} else {
			e.Answer = append(e.Answer, m)
		}
	}
	for _, c := range s.chats {
		// A room's question may be answered in private.
		if c != q.chat && (q.chat.kind == fake.Direct || c != s.opening[0].chat) {
			e.Strays = append(e.Strays, filter(c.visible(), q.isNamedIn)...)
		}
	}
	slices.SortFunc(e.Strays, func(a, b *fake.Message) int { return a.Serial - b.Serial })
	if e.Usual.Relays > 0 && len(q.marks()) > 0 {
		q.countMarks(e)
	} else {
		q.countMessages(e, alone)
	}
	return e
}

// isDraft reports whether a message is one that would have been replaced or removed.
func (q *question) isDraft(m *fake.Message, later []*fake.Message, usual *crashsim.Usual) bool {
	marks := q.marksIn(m)
	if marks == 0 || usual.Relays == 0 {
		return slices.Contains(usual.Drafts, q.wording(m.Text))
	}
	begins := func(m *fake.Message) bool { return strings.Contains(m.Text, q.marks()[0]) }
	return m.Streaming && marks < len(q.marks()) ||
		q.streamed && begins(m) && slices.ContainsFunc(later, func(next *fake.Message) bool { return begins(next) && q.marksIn(next) > marks })
}

// countMarks reads an answer by the model's markers.
func (q *question) countMarks(e *crashsim.Exchange) {
	var joined strings.Builder
	for _, m := range e.Answer {
		joined.WriteString(strings.TrimSpace(m.Text))
	}
	marks := q.marks()
	lacks := func(i int) bool { return !strings.Contains(joined.String(), marks[i]) }
	var last *fake.Message
	for i, marker := range marks {
		// A chunk that ends in a marker, and then in "(1/3)", has lost nothing.
		if cut := len(e.Answer) > 1 && i > 0 && i < len(marks)-1 && !lacks(i-1) && !lacks(i+1); lacks(i) && !cut {
			e.Missing++
		}
		holders := showing(e.Answer, marker)
		if len(holders) == 0 {
			continue
		}
		noteCopies(e, holders, e.Usual.Relays)
		if last != nil && holders[0].Serial < last.Serial && e.Early == nil {
			e.Early, e.Late = holders[0], last
		}
		last = holders[0]
	}
	e.Pieces = len(marks)
}

// countMessages reads an answer by the question's marker, its wording or its length, as far as
// those are always the same. A message that is none of these, such as an apology, is no copy.
func (q *question) countMessages(e *crashsim.Exchange, alone bool) {
	usual, echoes := e.Usual, showing(e.Answer, q.Says.Marker)
	if e.Pieces, e.Missing = usual.Messages, max(0, usual.Messages-len(e.Answer), usual.Echoes-len(echoes)); !alone {
		e.Pieces, e.Missing = 1, max(0, 1-len(echoes))
	}
	var wordings []string
	for _, m := range e.Answer {
		wording := q.wording(m.Text)
		wordings = append(wordings, wording)
		alike := filter(e.Answer, func(other *fake.Message) bool { return other.Text == m.Text })
		if usual.Wording != nil {
			alike = filter(e.Answer, func(other *fake.Message) bool { return q.wording(other.Text) == wording })
			noteCopies(e, alike, len(filter(usual.Wording, func(other string) bool { return other == wording })))
		} else if m.Text != "" && !usual.Varies {
			noteCopies(e, alike, 1)
		}
	}
	if usual.Wording == nil && !usual.Varies {
		noteCopies(e, echoes, usual.Echoes)
		// A bot that starts over words its answer anew.
		if alone && usual.Echoes == 0 && (q.chat.trial.crashed || q.repeated) {
			noteCopies(e, e.Answer, usual.Messages)
		}
	}
	if slices.Equal(slices.Sorted(slices.Values(wordings)), slices.Sorted(slices.Values(usual.Wording))) {
		for i, wording := range wordings {
			if wording != usual.Wording[i] {
				e.Early, e.Late = e.Answer[i], e.Answer[i+slices.Index(wordings[i:], usual.Wording[i])]
				break
			}
		}
	}
}

// noteCopies takes messages that show one piece, of which an answer has that many.
func noteCopies(e *crashsim.Exchange, holders []*fake.Message, usual int) {
	if usual > 0 && (len(holders)-1)/usual > e.Extra {
		e.Copies, e.Extra = holders, (len(holders)-1)/usual
	}
}
