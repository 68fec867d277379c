package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

// tally counts a send's tokens: the markers in its text, and its files.
type tally struct {
	// asked holds the tokens in the order of the plan, and seen in that of the chat.
	asked, seen   []token
	wanted, found map[string]int
	// joined is the text of all its messages, squeezed. ends holds where each one ends.
	joined string
	ends   []int
	// strangers holds the messages with a file that is none of the plan's.
	strangers []*post
	// repeated and extra are as surplus gives them, and early and late as misplaced does.
	repeated    string
	extra       int
	early, late *post
}

type token struct {
	// name is a marker, or the name of a file.
	name string
	file *crashsim.File
	// payload is set on a token that was asked for, and post on one that was seen.
	payload int
	post    *post
}

func (s *send) expect() {
	s.wanted = map[string]int{}
	for i, payload := range s.Payloads {
		for _, run := range payload.Shows {
			for marker := range scenarios.Markers(run) {
				s.asked = append(s.asked, token{name: marker, payload: i})
			}
		}
		for j, file := range payload.Files {
			s.asked = append(s.asked, token{name: file.Name, file: &payload.Files[j], payload: i})
		}
	}
	for _, t := range s.asked {
		s.wanted[t.name]++
	}
}

// count reads markers off the joined text, since a chunk may split one.
func (s *send) count() {
	hasMarkdown := slices.ContainsFunc(s.Payloads, func(p crashsim.Payload) bool { return p.Format == lifecycle.Markdown })
	var joined strings.Builder
	for _, p := range s.posts {
		joined.WriteString(squeeze(undecorated(p.Text, hasMarkdown)))
		s.ends = append(s.ends, joined.Len())
	}
	s.joined, s.found = joined.String(), map[string]int{}

	offset := 0
	for marker := range scenarios.Markers(s.joined) {
		offset += strings.Index(s.joined[offset:], marker) + 1
		if s.wanted[marker] > 0 {
			s.seen = append(s.seen, token{name: marker, post: s.postAt(offset - 1)})
		}
	}
	for _, p := range s.posts {
		s.countFiles(p)
	}
	for _, t := range s.seen {
		s.found[t.name]++
	}
	s.repeated, s.extra = s.surplus()
	s.early, s.late = s.misplaced()
}

func (s *send) countFiles(p *post) {
	for _, file := range p.Files {
		i := slices.IndexFunc(s.asked, func(t token) bool { return t.file != nil && bytes.Equal(t.file.Data, file.Data) })
		if i < 0 {
			s.strangers = append(s.strangers, p)
			continue
		}
		s.seen = append(s.seen, token{name: s.asked[i].name, file: s.asked[i].file, post: p})
	}
	if len(p.Files) > 0 {
		return
	}
	// A file on the web has also arrived if its address has.
	for i, payload := range s.Message.Payloads {
		for j, attachment := range payload.Attachments {
			if attachment.URL != "" && (strings.Contains(p.Text, attachment.URL) || slices.Contains(p.Links, attachment.URL)) {
				s.seen = append(s.seen, token{name: attachment.Name, file: &s.Payloads[i].Files[j], post: p})
			}
		}
	}
}

// postAt is the message that holds an offset of the joined text.
func (s *send) postAt(offset int) *post {
	i, _ := slices.BinarySearch(s.ends, offset+1)
	return s.posts[min(i, len(s.posts)-1)]
}

// missing lists what was asked for and cannot be seen. A damaged file is there,
// and the text of a file that the platform refused may stand in for it.
func (q *inquiry) missing(s *send) (missing []token) {
	left := map[string]int{}
	damaged, refused := len(s.strangers), s.refusedForms()&(fake.FormImage|fake.FormVoice) != 0
	for _, t := range s.asked {
		if left[t.name]++; left[t.name] <= s.found[t.name] {
			continue
		}
		switch {
		case t.file != nil && damaged > 0:
			damaged--
		case t.file != nil && refused && s.Payloads[t.payload].Text != "":
		default:
			missing = append(missing, t)
		}
	}
	return missing
}

// surplus is the token that shows most often beyond what was asked, and how many
// times all that was asked would have to be repeated to cover that.
func (s *send) surplus() (name string, extra int) {
	for _, t := range s.seen {
		if over := (s.found[t.name] - 1) / s.wanted[t.name]; over > extra {
			name, extra = t.name, over
		}
	}
	return name, extra
}

func (s *send) postsWith(name string) (posts []*post) {
	for _, t := range s.seen {
		if t.name == name {
			posts = append(posts, t.post)
		}
	}
	return posts
}

// misplaced finds two messages that stand the wrong way round. Text keeps its
// order, and so do files and payloads; a caption may come before its file or after.
func (s *send) misplaced() (early, late *post) {
	sightings := map[string][]int{}
	for i, t := range s.seen {
		sightings[t.name] = append(sightings[t.name], i)
	}
	last := map[bool]int{false: -1, true: -1}
	var beforePayload, latest *post
	for i, t := range s.asked {
		if i > 0 && t.payload != s.asked[i-1].payload {
			beforePayload = latest
		}
		if len(sightings[t.name]) == 0 || onButton(s.Payloads[t.payload], t.name) {
			continue
		}
		at, isFile := sightings[t.name][0], t.file != nil
		sightings[t.name] = sightings[t.name][1:]
		here := s.seen[at].post
		if at < last[isFile] && s.wanted[t.name] == 1 {
			return here, s.seen[last[isFile]].post
		}
		if beforePayload != nil && here.Serial < beforePayload.Serial && s.wanted[t.name] == 1 {
			return here, beforePayload
		}
		if last[isFile] = at; latest == nil || here.Serial > latest.Serial {
			latest = here
		}
	}
	return nil, nil
}
