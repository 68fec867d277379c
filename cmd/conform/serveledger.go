package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/inspector"
	"github.com/conform/conform/reports"
)

// ledgerLine is a request that a fake got, or a bot's message that a chat shows.
type ledgerLine struct {
	Platform string             `json:"platform"`
	Request  *inspector.Request `json:"request,omitempty"`
	Message  *inspector.Message `json:"message,omitempty"`
}

func ledgerLines(platform string, ledger fake.Ledger) (lines []ledgerLine) {
	for _, r := range ledger.Requests {
		lines = append(lines, ledgerLine{Platform: platform, Request: new(inspector.RequestOf(r))})
	}
	for _, m := range ledger.Messages {
		if m.FromBot && !m.Deleted {
			lines = append(lines, ledgerLine{Platform: platform, Message: new(inspector.MessageOf(m))})
		}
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
