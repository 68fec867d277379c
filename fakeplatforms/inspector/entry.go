package inspector

import (
	"slices"
	"strconv"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Message is the gist of a message, as JSON.
type Message struct {
	Chat    string   `json:"chat"`
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Thread  string   `json:"thread,omitempty"`
	ReplyTo string   `json:"replyTo,omitempty"`
	Files   []string `json:"files,omitempty"`
	Edited  bool     `json:"edited,omitempty"`
	Silent  bool     `json:"silent,omitempty"`
}

// MessageOf gives the gist of a ledger's message.
func MessageOf(m fake.Message) Message {
	gist := Message{Chat: m.Chat, ID: m.ID, Text: m.Text, Thread: m.Thread, ReplyTo: m.ReplyTo, Edited: m.Edited, Silent: m.Silent}
	for _, file := range m.Files {
		gist.Files = append(gist.Files, file.Name)
	}
	return gist
}

// Request is the gist of a request, as JSON.
type Request struct {
	Endpoint string         `json:"endpoint"`
	Effect   fake.Effect    `json:"effect"`
	Chat     string         `json:"chat,omitempty"`
	Applied  bool           `json:"applied"`
	Fault    fake.FaultKind `json:"fault,omitempty"`
	Error    string         `json:"error,omitempty"`
}

// RequestOf gives the gist of a ledger's request.
func RequestOf(r fake.Request) Request {
	gist := Request{Endpoint: r.Endpoint, Effect: r.Effect, Chat: r.Chat, Applied: r.Applied, Fault: r.Fault}
	if r.Refusal != nil {
		gist.Error = r.Refusal.Name
	}
	return gist
}

// stamp is an entry's place in the journal.
type stamp struct {
	Seq int       `json:"seq"`
	At  time.Time `json:"at"`
}

func (s *stamp) set(seq int) { s.Seq, s.At = seq, time.Now() }

type messageEntry struct {
	stamp
	Message
	Serial      int      `json:"serial"`
	Sender      string   `json:"sender"`
	FromBot     bool     `json:"fromBot"`
	Mentions    []string `json:"mentions,omitempty"`
	Links       []string `json:"links,omitempty"`
	Quote       string   `json:"quote,omitempty"`
	OpensThread bool     `json:"opensThread,omitempty"`
	Streaming   bool     `json:"streaming,omitempty"`
	Deleted     bool     `json:"deleted,omitempty"`
}

type requestEntry struct {
	stamp
	Request
	Bot      string `json:"bot"`
	Text     string `json:"text,omitempty"`
	Messages []int  `json:"messages,omitempty"`
	Key      string `json:"key,omitempty"`
	Repeat   bool   `json:"repeat,omitempty"`
	Early    bool   `json:"early,omitempty"`
}

type handoverEntry struct {
	stamp
	Stage   fake.Stage     `json:"stage"`
	Via     fake.Transport `json:"via"`
	Bot     string         `json:"bot"`
	Event   int            `json:"event"`
	Kind    fake.EventKind `json:"kind"`
	Message int            `json:"message"`
	Offers  int            `json:"offers"`
}

func (j *journal) Message(m fake.Message) {
	e := &messageEntry{
		Message: MessageOf(m), Serial: m.Serial, Sender: m.Sender, FromBot: m.FromBot, Mentions: m.Mentions, Links: slices.Clone(m.Links),
		Quote: m.Quote, OpensThread: m.OpensThread, Streaming: m.Streaming, Deleted: m.Deleted,
	}
	weight := detach(&e.ID, &e.Text, &e.Thread, &e.ReplyTo, &e.Quote)
	for _, texts := range [][]string{e.Links, e.Files} {
		for i := range texts {
			weight += detach(&texts[i])
		}
	}
	j.add(messages, traits{chat: e.Chat, id: e.ID, fromBot: strconv.FormatBool(e.FromBot)}, e, weight)
}

// detach copies texts that may be cut from a large request, and gives their size.
func detach(texts ...*string) (size int) {
	for _, text := range texts {
		*text, size = strings.Clone(*text), size+len(*text)
	}
	return size
}

func (j *journal) Request(r fake.Request) {
	j.add(requests, traits{chat: r.Chat, effect: string(r.Effect)}, &requestEntry{
		Request: RequestOf(r), Bot: r.Account, Text: r.Text, Messages: r.Messages, Key: r.Key, Repeat: r.Repeat, Early: r.Early,
	}, len(r.Endpoint)+len(r.Chat)+len(r.Text)+len(r.Key))
}

func (j *journal) Handover(h fake.Handover) {
	j.add(handovers, traits{stage: string(h.Stage)}, &handoverEntry{
		Stage: h.Stage, Via: h.Via, Bot: h.Account, Event: h.Event, Kind: h.Kind, Message: h.Message, Offers: h.Offers,
	}, 0)
}
