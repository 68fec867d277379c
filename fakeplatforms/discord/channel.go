package discord

import (
	"cmp"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
)

// The types of channel. A forum is a text channel too, since Discord's own forums hold
// nothing but threads.
const (
	textChannel   = 0
	directChannel = 1
	publicThread  = 11
)

const threadNameLimit = 100

// channel is a chat, or one thread in it. A thread has the id of its first message, which
// itself stays in the chat.
type channel struct {
	chat   *fake.Chat
	thread string
}

// threadName is the Native of the hidden entry by which a bot starts a thread.
type threadName string

func findChannel(call *fake.Call, id string) (in channel, found bool) {
	if chat := call.Chat(id); chat != nil {
		return channel{chat: chat}, true
	}
	for _, chat := range call.Chats() {
		if thread := (channel{chat, id}); thread.opener() != nil {
			return channel{call.Chat(chat.ID), id}, true
		}
	}
	return channel{}, false
}

// threadOf is the thread that an entry opens or is in, if any.
func threadOf(chat *fake.Chat, entry *fake.Message) channel {
	if entry.OpensThread {
		return channel{chat, entry.ID}
	}
	return channel{chat, entry.Thread}
}

// opener is the entry with which the thread came to be, or nil if there is no such thread.
func (c channel) opener() *fake.Message {
	root := c.chat.Message(c.thread)
	if root == nil || root.OpensThread {
		return root
	}
	timeline := c.chat.Since(root)
	if i := slices.IndexFunc(timeline, func(m *fake.Message) bool { return m.Thread == c.thread }); i >= 0 {
		return timeline[i]
	}
	return nil
}

func (c channel) id() string { return cmp.Or(c.thread, c.chat.ID) }

func (c channel) inGuild() bool { return c.chat.Kind != fake.Direct }

func (c channel) kind() int {
	switch {
	case c.thread != "":
		return publicThread
	case c.inGuild():
		return textChannel
	default:
		return directChannel
	}
}

// message is nil for one that is in another of the chat's channels.
func (c channel) message(id string) *fake.Message {
	if message := c.chat.Visible(id); message != nil && message.Thread == c.thread {
		return message
	}
	return nil
}

func (c channel) onWire(bot *fake.Account) object {
	wire := object{"id": c.id(), "type": c.kind(), "flags": 0}
	switch c.kind() {
	case directChannel:
		wire["recipients"] = []wireUser{userOnWire(bot, c.chat.Human)}
	case textChannel:
		wire["guild_id"], wire["name"], wire["parent_id"] = guildID, string(c.chat.Kind), nil
		wire["position"], wire["permission_overwrites"] = 0, []object{}
	default:
		opener := cmp.Or(c.opener(), &fake.Message{Sender: c.chat.Human})
		name, _ := opener.Native.(threadName)
		wire["guild_id"], wire["name"], wire["parent_id"], wire["owner_id"] = guildID, cmp.Or(name, "thread"), c.chat.ID, opener.Sender
		wire["thread_metadata"] = object{
			"archived": false, "locked": false, "auto_archive_duration": 1440, "archive_timestamp": timestamp(opener.SentAt),
		}
	}
	return wire
}

// guildChannels lists the text channels and their threads.
func guildChannels(bot *fake.Account) (channels, threads []object) {
	channels, threads = []object{}, []object{}
	for _, chat := range bot.Chats() {
		if chat.Kind == fake.Direct {
			continue
		}
		channels = append(channels, channel{chat: chat}.onWire(bot))
		listed := map[string]bool{"": true}
		for _, entry := range chat.Timeline() {
			if thread := threadOf(chat, entry); !listed[thread.thread] {
				listed[thread.thread] = true
				threads = append(threads, thread.onWire(bot))
			}
		}
	}
	return channels, threads
}

func getChannel(r *request, in channel) (any, *fake.Refusal) { return in.onWire(r.Account), nil }

func startBareThread(r *request, in channel) (any, *fake.Refusal) {
	return startThread(r, in, &fake.Message{OpensThread: true})
}

func startThreadFrom(r *request, in channel, root *fake.Message) (any, *fake.Refusal) {
	if (channel{in.chat, root.ID}).opener() != nil {
		return nil, threadExists
	}
	return startThread(r, in, &fake.Message{Thread: root.ID})
}

func startThread(r *request, in channel, entry *fake.Message) (any, *fake.Refusal) {
	name := r.field("name").String()
	if in.kind() != textChannel {
		return nil, wrongChannelType
	}
	if name == "" {
		return nil, required("name")
	}
	if refusal := checkLength("name", name, threadNameLimit); refusal != nil {
		return nil, refusal
	}
	entry.Hidden, entry.Native = true, threadName(name)
	return created(threadOf(in.chat, r.Post(in.chat, entry)[0]).onWire(r.Account)), nil
}
