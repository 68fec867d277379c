package rules

import (
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

// comparison lays the text in the chat beside the text in the plan.
type comparison struct {
	// between holds what shows around the runs that were asked for.
	between    []string
	difference *difference
}

// difference is the first place at which a run of text is not as it was written.
type difference struct {
	post      *post
	want, got string
	// typed says that plain text differs at a character that could be markup.
	typed bool
}

// comparable reports whether the send's text can be compared. Other rules speak
// for one that failed, or hides a failure, or has copies or disorder.
func (s *send) comparable() bool {
	return !s.reworked && s.whole() && s.falseSuccess() == nil && s.extra == 0 && s.early == nil && len(s.posts) > 0
}

// compare finds each run that must show, in order. It passes over a payload of
// which no marker is left, since that is a loss.
func (s *send) compare() {
	offset, arrived, used := 0, map[int]bool{}, map[string]int{}
	for _, t := range s.asked {
		used[t.name]++
		arrived[t.payload] = arrived[t.payload] || t.file == nil && used[t.name] <= s.found[t.name]
	}
	for i, payload := range s.Payloads {
		if !arrived[i] {
			continue
		}
		from := offset
		for _, run := range payload.Shows {
			want := squeeze(run)
			at := from + strings.Index(s.joined[from:], want)
			if at < from {
				s.difference = s.locate(want, from, payload)
				return
			}
			s.between = append(s.between, s.joined[min(offset, at):at])
			if offset = max(offset, at+len(want)); !onButton(payload, run) {
				from = offset
			}
		}
	}
	s.between = append(s.between, s.joined[offset:])
}

// onButton reports whether text is in a button's label. Buttons may show in any order, since some
// platforms keep each sort in a place of its own.
func onButton(payload crashsim.Payload, text string) bool {
	return payload.Card != nil && slices.ContainsFunc(payload.Card.Buttons, func(b lifecycle.Button) bool { return strings.Contains(b.Label, text) })
}

// locate finds where a run that is not whole parts ways with the chat.
func (s *send) locate(want string, offset int, payload crashsim.Payload) *difference {
	const anchor, before, after = 6, 14, 22
	offset += max(0, strings.Index(s.joined[offset:], head(want, anchor)))
	got, same := s.joined[offset:], 0
	for same < len(got) && same < len(want) && got[same] == want[same] {
		same++
	}
	from := max(0, same-before)
	d := &difference{post: s.postAt(offset + max(0, same-1)), want: head(want[from:], before+after), got: head(got[from:], before+after)}
	couldBeMarkup := func(text string) bool {
		return same < len(text) && strings.IndexByte("*_~`[]<>&\\#@\"|{}", text[same]) >= 0
	}
	atEdge := slices.Contains(s.ends, offset+same)
	d.typed = payload.Format != lifecycle.Markdown && !atEdge && (couldBeMarkup(want) || couldBeMarkup(got) || strings.HasSuffix(want[:same], "&"))
	return d
}

func (s *send) source() string {
	var source strings.Builder
	for _, payload := range s.Payloads {
		source.WriteString(payload.Text + "\n")
	}
	return source.String()
}
