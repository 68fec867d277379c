package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

type utterance struct {
	Text        string   `json:"text"`
	Chat        string   `json:"chat"`
	Thread      string   `json:"thread"`
	ReplyTo     string   `json:"replyTo"`
	OpensThread bool     `json:"opensThread"`
	From        string   `json:"from"`
	Mention     bool     `json:"mention"`
	Mentions    []string `json:"mentions"`
}

// say answers with the message's entry, whose seq is the place to wait for an answer from.
func (p *Platform) say(u utterance) (any, error) {
	if strings.TrimSpace(u.Text) == "" {
		return nil, errors.New(`there is no text: send one, as in {"text": "hello"}`)
	}
	if utf8.RuneCountInString(u.Text) >= p.profile.TextOverflow {
		return nil, fmt.Errorf("the text is too long for %s: send at most %d characters", p.profile.Title, p.profile.TextOverflow-1)
	}
	message := fake.Message{Text: u.Text, Thread: u.Thread, ReplyTo: u.ReplyTo, OpensThread: u.OpensThread}
	in, err := p.place(&message, cmp.Or(u.Chat, string(fake.Direct)))
	if err != nil {
		return nil, err
	}
	if err := p.address(&message, u, in); err != nil {
		return nil, err
	}
	before := p.journal.latest()
	id := p.world.Say(message)
	found, _ := p.journal.read(query{lists: []list{messages}, after: before, limit: 1, match: traits{chat: message.Chat, id: id}})
	return found.entries[0].shown, nil
}

// address sets who wrote a message, and whom it mentions.
func (p *Platform) address(message *fake.Message, u utterance, in *fake.Chat) error {
	switch u.From {
	case "", "user", in.Human:
	case "bot":
		message.FromBot, message.Sender = true, p.secondBot().UserID
	default:
		if _, err := p.findBot(u.From); err != nil {
			return fmt.Errorf("from: %w, or write user or bot", err)
		}
		message.FromBot, message.Sender = true, u.From
	}
	for _, id := range u.Mentions {
		if _, err := p.findBot(id); err != nil {
			return fmt.Errorf("mentions: %w", err)
		}
	}
	message.Mentions = u.Mentions
	if first := p.firstBot().UserID; u.Mention && !slices.Contains(u.Mentions, first) {
		message.Mentions = append(message.Mentions, first)
	}
	return nil
}

// place puts a message in its chat, if the platform would let someone write it there.
func (p *Platform) place(message *fake.Message, chatName string) (*fake.Chat, error) {
	if chatName == "thread" {
		chatName, message.Thread = string(fake.Forum), cmp.Or(message.Thread, p.targets["thread"])
	}
	in, err := p.findChat(chatName)
	if err != nil {
		return nil, err
	}
	if message.OpensThread && (in.Kind != fake.Forum || message.Thread != "" || message.ReplyTo != "") {
		return nil, errors.New("a thread is opened at the top of a forum: give a forum as the chat, and no thread or replyTo")
	}
	message.Chat = in.ID
	p.world.Look(func([]*fake.Chat) { err = p.relate(message, in) })
	return in, err
}

// relate checks a message's thread, and puts a reply in the thread of what it answers.
func (p *Platform) relate(message *fake.Message, in *fake.Chat) error {
	if message.Thread != "" && !p.isThread(in, message.Thread) {
		return fmt.Errorf("chat %s has no thread %q: give the id of a thread's first message, or start one with opensThread", in.ID, message.Thread)
	}
	if message.ReplyTo == "" {
		return nil
	}
	answered := in.Visible(message.ReplyTo)
	if answered == nil {
		return fmt.Errorf("chat %s shows no message %q: give replyTo the id of one that it shows", in.ID, message.ReplyTo)
	}
	thread := answered.Thread
	if answered.OpensThread || p.profile.Replies == fake.ThreadReplies || message.Thread == answered.ID {
		thread = cmp.Or(thread, answered.ID)
	}
	if message.Thread != "" && message.Thread != thread {
		return fmt.Errorf("message %s is not in thread %s: leave out thread, and the reply goes where that message is", answered.ID, message.Thread)
	}
	message.Thread = thread
	if p.profile.Replies != fake.NativeReplies {
		message.ReplyTo = ""
	}
	return nil
}

func (p *Platform) isThread(in *fake.Chat, id string) bool {
	first := in.Message(id)
	if first == nil || first.Thread != "" {
		return false
	}
	return first.OpensThread || p.profile.Replies == fake.ThreadReplies ||
		slices.ContainsFunc(in.Since(first), func(m *fake.Message) bool { return m.Thread == id })
}
