package fakeplatforms

import (
	"net/http"
	"net/url"
	"slices"
	"time"
)

// Call is one request, or one frame that asks for something, as a dialect sees it. A handler checks the request and
// then changes the world only through these methods. When a fault keeps the
// request from being applied they change nothing and the answer is thrown away,
// so a handler need not know of faults.
type Call struct {
	// Either HTTP or Socket is set. Body is the request's body, or the frame.
	HTTP   *http.Request
	Socket *Socket
	Body   []byte
	// Account is nil during Route, and may be for a public endpoint.
	Account *Account

	server *Server
	world  *World
	params *Params
	record Request
	// enclosed says that it came in the answer to a push.
	enclosed bool
	// wording is the endpoint's Refuse.
	wording func(*Refusal, time.Duration) Response

	fault            Fault
	injected         *Refusal
	decided, blocked bool

	keyScope string
	entries  []*Message
}

// Unmodelled is the refusal behind [Call.NotModelled], for code that returns
// refusals. The ledger marks a request that is refused with it as a gap.
var Unmodelled = &Refusal{
	Name: "not-modelled", Class: NotFound, Status: http.StatusNotImplemented,
	Code: "not_modelled", Text: "conform's fake does not model this",
}

func (c *Call) run(endpoint Endpoint) Response {
	if c.wording = endpoint.Refuse; endpoint.Handle == nil {
		return c.NotModelled()
	}
	if c.tooComplex(endpoint.Effect) {
		return c.Refuse(tooComplex)
	}
	response := endpoint.Handle(c)
	if c.world != nil && c.Account.keepsFields && endpoint.Effect != Transfer && endpoint.Effect != Upload {
		c.record.Fields = c.fields()
	}
	return response
}

// NotModelled answers a request that the platform would understand and the fake
// does not. The ledger marks it as a gap, so no client is blamed for it.
func (c *Call) NotModelled() Response { return c.Refuse(Unmodelled) }

// Refuse answers with one of the platform's errors.
func (c *Call) Refuse(refusal *Refusal) Response {
	c.record.Refusal, c.record.Gap = refusal, refusal == Unmodelled
	return c.word(refusal, 0)
}

func (c *Call) word(refusal *Refusal, wait time.Duration) Response {
	if c.wording != nil {
		return c.wording(refusal, wait)
	}
	return c.server.dialect.Refuse(refusal, wait)
}

// BaseURL is the origin that the client used, for URLs that the platform issues.
func (c *Call) BaseURL() string { return c.origin("http") }

// SocketURL is BaseURL for a WebSocket.
func (c *Call) SocketURL() string { return c.origin("ws") }

func (c *Call) origin(scheme string) string {
	if c.HTTP.TLS != nil {
		scheme += "s"
	}
	return scheme + "://" + c.HTTP.Host
}

// Chats lists the chats of the caller's world.
func (c *Call) Chats() []*Chat { return c.world.chats }

// Chat finds the chat that the request is about, or returns nil.
func (c *Call) Chat(id string) *Chat {
	c.record.Chat = id
	return c.world.chat(id)
}

// ChatOrDirect is Chat for a platform on which the human's user id also names
// their direct chat.
func (c *Call) ChatOrDirect(id string) *Chat {
	if c.world.chat(id) == nil {
		if chat := c.DirectWith(id); chat != nil {
			return chat
		}
	}
	return c.Chat(id)
}

// Post adds the drafts to a chat as the calling bot, all or none, and returns
// them with their ids. Call it at most once, before any other change. A draft that
// has an ID keeps it, for a platform on which the sender makes the id.
func (c *Call) Post(chat *Chat, drafts ...*Message) []*Message {
	for _, draft := range drafts {
		if !draft.Hidden {
			c.record.Text += draft.Text
			c.record.Forms |= draft.Forms
		}
	}
	admitted := c.admit()
	if c.record.Repeat && len(c.entries) > 0 {
		return c.entries
	}
	for _, draft := range drafts {
		draft.Sender, draft.FromBot = c.Account.UserID, true
		draft.IDWithheld = draft.IDWithheld || c.server.profile.NoIDs
		c.world.name(chat, draft)
		if admitted {
			c.world.add(chat, draft, c.Body)
			c.touch(Event{Kind: Posted}, draft)
		}
	}
	c.entries = drafts
	return drafts
}

// Edit lets change rewrite a message, which is then marked as edited.
func (c *Call) Edit(message *Message, change func(*Message)) {
	if c.admit() {
		before := *message
		message.Edited = true
		change(message)
		if chat := c.world.chat(message.Chat); chat.byID[message.ID].message == message {
			c.world.weigh(chat, message, c.Body)
		}
		c.touch(Event{Kind: Edited, Before: &before}, message)
	}
}

// Delete removes a message from sight. It stays in the timeline.
func (c *Call) Delete(message *Message) {
	if c.admit() {
		message.Deleted = true
		c.touch(Event{Kind: Deleted}, message)
	}
}

func (c *Call) touch(change Event, message *Message) {
	c.record.Applied = true
	change.Chat, change.Requested = c.world.chat(message.Chat), true
	c.world.announce(change, message, c.Body)
	if !message.Hidden && !slices.Contains(c.record.Messages, message.Serial) {
		c.record.Messages = append(c.record.Messages, message.Serial)
	}
}

// Change runs change, which alters what the dialect keeps in Native, unless a fault keeps the
// request from being applied. It runs for a repeat too. Call it after any Post.
func (c *Call) Change(change func()) {
	if c.admit(); !c.blocked {
		change()
	}
}

// NewSerial is a number that is unique on the server, to make a file's id from.
func (c *Call) NewSerial() int64 { return serials.Add(1) }

// SaveFile keeps an upload under an id, in place of any that had it.
func (c *Call) SaveFile(id string, file File) {
	if c.admit() {
		c.world.files.Put(id, file, max(len(file.Data), len(c.Body)), Retained)
		c.record.Applied = true
	}
}

// File finds an upload.
func (c *Call) File(id string) (File, bool) { return c.world.files.Get(id) }

// Fetch stands for the platform downloading a URL. It finds only what a world
// hosts, and never opens a connection.
func (c *Call) Fetch(address string) (File, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != c.server.listener.address {
		return File{}, false
	}
	found, ok := c.server.hosted.Load(parsed.Path)
	if !ok {
		return File{}, false
	}
	return found.(File), true
}
