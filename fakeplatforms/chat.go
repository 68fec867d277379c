package fakeplatforms

import (
	"slices"
	"time"
)

// ChatKind is the sort of a chat.
type ChatKind string

// The kinds of chat. A Forum is a group that can hold threads; on most
// platforms every group can.
const (
	Direct ChatKind = "direct"
	Group  ChatKind = "group"
	Forum  ChatKind = "forum"
	// Own is the direct chat of an account with itself, where the bot runs on its owner's account.
	Own ChatKind = "own"
)

// Chat is a conversation between a human and a world's bots. Its methods are
// for dialects, which run with the world locked.
type Chat struct {
	ID   string
	Kind ChatKind
	// Human is the user id of the person in it. Each direct chat has its own, and every room
	// that of the first.
	Human string

	world         *World
	timeline      []*Message
	byID          map[string]held
	named, weight int
	// humanSerial is the number that Human is made from.
	humanSerial int64
}

// Named counts the ids that have been made for the chat, the one being made too.
func (c *Chat) Named() int { return c.named }

// Timeline is the chat's entries, oldest first, hidden and deleted ones too.
func (c *Chat) Timeline() []*Message { return c.timeline }

// Since is the part of the timeline that follows a message.
func (c *Chat) Since(message *Message) []*Message {
	i, _ := slices.BinarySearchFunc(c.timeline, message.Serial+1, func(m *Message, serial int) int { return m.Serial - serial })
	return c.timeline[i:]
}

// Message finds an entry of the timeline, or the first message of a thread that has left it. It
// returns nil if there is none.
func (c *Chat) Message(id string) *Message {
	if entry, found := c.byID[id]; found {
		return entry.message
	}
	opener, _ := c.world.openers.Get(c.ID + "\x00" + id)
	return opener
}

// Visible is Message for one that is neither deleted nor hidden.
func (c *Chat) Visible(id string) *Message {
	if message := c.Message(id); message != nil && !message.Deleted && !message.Hidden {
		return message
	}
	return nil
}

// AddChat makes a chat, and returns its id.
func (w *World) AddChat(kind ChatKind) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	serial := serials.Add(1)
	if kind == Direct && !slices.ContainsFunc(w.chats, func(c *Chat) bool { return c.Kind == Direct }) {
		serial = w.humanSerial
	}
	chat := &Chat{ID: w.server.dialect.ChatID(kind, serial), Kind: kind, world: w, byID: map[string]held{}}
	if chat.Human, chat.humanSerial = w.human, w.humanSerial; kind == Direct {
		chat.Human, chat.humanSerial = w.server.dialect.HumanID(serial), serial
	}
	w.chats, w.chatByID[chat.ID] = append(w.chats, chat), chat
	w.server.worlds.Store(chat.ID, w)
	return chat.ID
}

// BotsIn lists the bots in a chat of any world. It is for a Route on a platform whose
// requests are signed, and name no account.
func (c *Call) BotsIn(chatID string) []*Account {
	found, known := c.server.worlds.Load(chatID)
	if !known {
		return nil
	}
	w := found.(*World)
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.accounts)
}

// Say posts a message as its chat's human or, if it is FromBot, as its Sender. It
// returns the id, and panics if the message's Chat is not of this world.
func (w *World) Say(message Message) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.makeRoom()
	chat := w.chat(message.Chat)
	message.Thread = w.server.profile.ThreadIDs.First(message.Thread)
	if message.ID = ""; !message.FromBot {
		message.Sender = chat.Human
	}
	w.attach(&message)
	w.name(chat, &message)
	w.add(chat, &message, nil)
	if !message.Deleted {
		w.announce(Event{Kind: Posted, Chat: chat}, &message, nil)
	}
	return message.ID
}

// Reword has the human edit the text of a message of theirs.
func (w *World) Reword(chatID, id, text string) {
	w.alter(chatID, id, Event{Kind: Edited}, func(m *Message) { m.Text, m.Edited = text, true })
}

// Remove has the human delete a message, whoever wrote it.
func (w *World) Remove(chatID, id string) {
	w.alter(chatID, id, Event{Kind: Deleted}, func(m *Message) { m.Deleted = true })
}

// Repeat announces a message again, as some platforms do.
func (w *World) Repeat(chatID, id string) {
	w.alter(chatID, id, Event{Kind: Posted, Again: true}, func(*Message) {})
}

// alter does nothing if the message cannot be seen.
func (w *World) alter(chatID, id string, event Event, change func(*Message)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	event.Chat = w.chat(chatID)
	if message := event.Chat.Visible(id); message != nil {
		if event.Kind == Edited {
			event.Before = new(*message)
		}
		before := *message
		change(message)
		if chronicler, ok := w.server.dialect.(Chronicler); ok && event.Kind != Posted {
			entry := &Message{Sender: event.Chat.Human, Hidden: true}
			w.name(event.Chat, entry)
			chronicler.Chronicle(entry, before, message)
			w.add(event.Chat, entry, nil)
			w.announce(Event{Kind: Posted, Chat: event.Chat}, entry, nil)
		}
		w.announce(event, message, nil)
	}
}

// Chronicler is a Dialect whose platform keeps an edit or a deletion as an entry of its own.
type Chronicler interface {
	// Chronicle fills in the hidden entry for a change that the human has made to a
	// message. It runs with the world locked.
	Chronicle(entry *Message, before Message, after *Message)
}

func (w *World) chat(id string) *Chat { return w.chatByID[id] }

// name gives a message its place in the world.
func (w *World) name(chat *Chat, message *Message) {
	w.lastSerial++
	chat.named++
	message.Serial, message.Chat, message.SentAt = w.lastSerial, chat.ID, time.Now()
	if sealer, ok := w.server.dialect.(Sealer); ok && message.ID == "" && len(w.accounts) > 0 {
		sealer.Seal(message, chat, w.accounts[0], chat.humanSerial)
	}
	if message.ID == "" {
		message.ID = w.server.dialect.MessageID(chat, message.Serial, message.SentAt)
	}
}

// Sealer is a Dialect on whose platform a message is encrypted for one reader, and its id
// is made from its content. Only a world's first bot can read what a human writes.
type Sealer interface {
	// Seal sets the ID of a message from the chat's human, whose own id was made from that serial.
	// It runs with the world locked.
	Seal(message *Message, chat *Chat, reader *Account, humanSerial int64)
}

func (w *World) add(chat *Chat, message *Message, body []byte) {
	if len(chat.timeline) == 2*Retained {
		w.forgetOlderHalf(chat)
	}
	chat.timeline = append(chat.timeline, message)
	w.weigh(chat, message, body)
}
