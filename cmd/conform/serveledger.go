package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/reports"
)

// ledgerLine is a request that a fake got, or a bot's message that a chat shows.
type ledgerLine struct {
	Platform string        `json:"platform"`
	Request  *seenRequest  `json:"request,omitempty"`
	Message  *shownMessage `json:"message,omitempty"`
}

type seenRequest struct {
	Endpoint string         `json:"endpoint"`
	Effect   fake.Effect    `json:"effect"`
	Chat     string         `json:"chat,omitempty"`
	Applied  bool           `json:"applied"`
	Fault    fake.FaultKind `json:"fault,omitempty"`
	Error    string         `json:"error,omitempty"`
}

type shownMessage struct {
	Chat    string   `json:"chat"`
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Thread  string   `json:"thread,omitempty"`
	ReplyTo string   `json:"replyTo,omitempty"`
	Files   []string `json:"files,omitempty"`
	Edited  bool     `json:"edited,omitempty"`
	Silent  bool     `json:"silent,omitempty"`
}

func ledgerLines(platform string, ledger fake.Ledger) (lines []ledgerLine) {
	for _, r := range ledger.Requests {
		request := &seenRequest{Endpoint: r.Endpoint, Effect: r.Effect, Chat: r.Chat, Applied: r.Applied, Fault: r.Fault}
		if r.Refusal != nil {
			request.Error = r.Refusal.Name
		}
		lines = append(lines, ledgerLine{Platform: platform, Request: request})
	}
	for _, m := range ledger.Messages {
		if !m.FromBot || m.Deleted {
			continue
		}
		message := &shownMessage{Chat: m.Chat, ID: m.ID, Text: m.Text, Thread: m.Thread, ReplyTo: m.ReplyTo, Edited: m.Edited, Silent: m.Silent}
		for _, file := range m.Files {
			message.Files = append(message.Files, file.Name)
		}
		lines = append(lines, ledgerLine{Platform: platform, Message: message})
	}
	return lines
}

func (l ledgerLine) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(l)
	}
	words := []string{l.Platform}
	add := func(set bool, word string) {
		if set {
			words = append(words, word)
		}
	}
	if r := l.Request; r != nil {
		words = append(words, "request "+r.Endpoint)
		add(r.Applied, "applied")
		add(r.Fault != "", "fault "+string(r.Fault))
		add(r.Error != "", "error "+r.Error)
	} else {
		m := l.Message
		words = append(words, fmt.Sprintf("chat %s shows %q", m.Chat, m.Text))
		add(m.Files != nil, fmt.Sprintf("files %q", m.Files))
		add(m.Thread != "", "in thread "+m.Thread)
		add(m.ReplyTo != "", "replies to "+m.ReplyTo)
		add(m.Edited, "edited")
		add(m.Silent, "silent")
	}
	_, err := fmt.Fprintln(w, reports.Printable(strings.Join(words, "  ")))
	return err
}
