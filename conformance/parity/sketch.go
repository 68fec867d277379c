package parity

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// sketch is what can be compared of a history, with nothing in it that is one world's own.
type sketch struct {
	ending crashsim.Ending
	reason string
	rules.Verdict
	kills []int64
	log   []string

	// sent says that the first message was reported sent, and failure why it was not. refused says
	// that the platform refused a request for it.
	sent, refused bool
	failure       string
	// submitted counts the intents that a dispatcher made of it, and ownPosts what deliver posted itself.
	submitted, ownPosts int

	// requests holds the writes that the platform accepted. The first message made the first firstWrites.
	requests    []item
	firstWrites int
	chat        []item
	receipt     []item
	// echo says whether the bot's own message reached the handler, and followUp what became of the human's next.
	echo, followUp []item
}

func sketchOf(h *crashsim.History, terms rules.Terms) *sketch {
	n := namesOf(h)
	s := &sketch{ending: h.Ending, reason: n.clean(h.Reason), Verdict: rules.Judge(h, terms), kills: h.Kills, log: h.Log}
	for i, v := range s.Violations {
		s.Violations[i].Message = n.clean(v.Message)
	}
	if len(h.Steps) == 0 {
		return s
	}
	first := h.Steps[0]
	s.sent, s.submitted = first.Intent.Status == lifecycle.StatusSent, len(first.Submitted)
	if failure := first.Intent.Failure; failure != nil && !s.sent {
		s.failure = n.clean(failure.Error())
	}
	s.readRequests(h, n)
	for _, m := range h.Ledger.Messages {
		if m.FromBot && !m.Deleted {
			s.chat = append(s.chat, seen(m, n))
		}
	}
	for _, part := range slices.Concat(first.Intent.Parts, first.Intent.Landed) {
		s.receipt = append(s.receipt, listed(part, n))
	}
	s.readInbound(h)
	return s
}

// readRequests leaves out what is refused, repeated, read or uploaded, all of which a correct
// adapter may do on one path only.
func (s *sketch) readRequests(h *crashsim.History, n names) {
	secondBegan := 0
	for _, c := range h.Calls {
		if c.Step == 1 && secondBegan == 0 {
			secondBegan = c.Start.Seq
		}
		for _, r := range c.Requests {
			if c.Op == crashsim.OpDeliver && r.Effect == fake.Post {
				s.ownPosts++
			}
		}
	}
	for _, r := range h.Ledger.Requests {
		s.refused = s.refused || r.Refusal != nil && r.Effect == fake.Post
		if !r.Applied || r.Effect == fake.Upload || r.Effect == fake.Transfer {
			continue
		}
		request := item{title: r.Endpoint}
		for _, f := range r.Fields {
			request.fields = append(request.fields, fake.Field{Name: f.Name, Value: n.clean(f.Value), Hidden: f.Hidden})
		}
		if s.requests = append(s.requests, request); r.Seq < secondBegan {
			s.firstWrites++
		}
	}
}

func seen(m fake.Message, n names) item {
	message := item{title: "message"}
	message.add("text", n.clean(m.Text))
	for i, file := range m.Files {
		message.add("file "+strconv.Itoa(i+1), fmt.Sprintf("%s, %s, %d bytes, %.4x", n.clean(file.Name), file.MimeType, len(file.Data), sha256.Sum256(file.Data)))
	}
	var forms []string
	for i, name := range []string{"formatted", "card", "image", "voice note", "file"} {
		if m.Forms&(fake.FormMarkup<<i) != 0 {
			forms = append(forms, name)
		}
	}
	message.add("form", strings.Join(forms, ", "))
	message.add("links", n.clean(strings.Join(m.Links, " ")))
	message.add("chat", n.clean(m.Chat))
	message.add("thread", n.clean(m.Thread))
	message.add("reply target", n.clean(m.ReplyTo))
	message.add("quote", m.Quote)
	message.addIf("silent", m.Silent)
	message.addIf("pings everyone", m.MassMention)
	message.addIf("edited", m.Edited)
	return message
}

// listed gives only whether there is a token or an address, since those are the adapter's own.
func listed(part lifecycle.Part, n names) item {
	listed := item{title: "part"}
	listed.add(partID, n.clean(part.PlatformMessageID))
	listed.add("threadId", n.clean(part.ThreadID))
	listed.add("replyToId", n.clean(part.ReplyToID))
	listed.addIf("editToken", part.EditToken != "")
	listed.addIf("deleteToken", part.DeleteToken != "")
	listed.addIf("url", part.URL != "")
	return listed
}

const partID = "platformMessageId"

func (s *sketch) readInbound(h *crashsim.History) {
	if !h.Plan.Listens {
		return
	}
	echo, followUp := item{title: "the bot's own message"}, item{title: "the human's next message"}
	dispatched := func(about func(*crashsim.Heard) bool) bool {
		return slices.ContainsFunc(h.Dispatches, func(d crashsim.Dispatch) bool { return about(d.Heard) })
	}
	isFollowUp := func(heard *crashsim.Heard) bool { return heard.Said != nil && heard.Said.Step >= 0 }
	echo.addIf("reaches the handler", dispatched(func(heard *crashsim.Heard) bool { return heard.Said == nil && heard.Prompts() }))
	followUp.addIf("reaches the handler", dispatched(isFollowUp))
	followUp.addIf("counts as a mention", dispatched(func(heard *crashsim.Heard) bool { return isFollowUp(heard) && heard.Mentioned }))
	s.echo, s.followUp = []item{echo}, []item{followUp}
}

// broken finds the first violation of a rule whose id has one of the prefixes, and that is not broken in before.
func (s *sketch) broken(before *sketch, prefixes ...string) *rules.Violation {
	for i, v := range s.Violations {
		old := before != nil && slices.ContainsFunc(before.Violations, func(b rules.Violation) bool { return b.Rule == v.Rule })
		if !old && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(v.Rule.ID, prefix) }) {
			return &s.Violations[i]
		}
	}
	return nil
}

// outcome is what a human was left with, and what the caller was told.
func (s *sketch) outcome() []string {
	lines := outline(s.chat)
	switch {
	case s.ending != crashsim.Settled:
		return append(lines, "never ends: "+s.reason)
	case s.sent:
		return append(lines, "reported sent")
	default:
		return append(lines, "not sent: "+excerpt(s.failure, 0))
	}
}

// ids sets the receipt against the chat.
func (s *sketch) ids() []string {
	lines := []string{fmt.Sprintf("%d in the chat, %d in the receipt", len(s.chat), len(s.receipt))}
	for _, part := range s.receipt[:min(len(s.receipt), shownItems)] {
		lines = append(lines, line(part.field(partID), 0))
	}
	return lines
}
