package tlon

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// The chat agent has the direct messages, and the channels agent the posts of groups.
const (
	chatAgent     = "chat"
	channelsAgent = "channels"
)

// A direct message's id is known for as long as the conversation lasts.
const forEver = 1<<63 - 1

func agentOf(chat *fake.Chat) string {
	if chat.Kind == fake.Direct {
		return chatAgent
	}
	return channelsAgent
}

// poke is a change to one message, in either agent's words.
type poke struct {
	agent, chat string
	effect      fake.Effect
	// id is the message's and parent its thread's, as they were written. A new post has no id.
	id, parent string
	memo       gjson.Result
}

func readPoke(action gjson.Result) (p poke, isWrite bool) {
	body := action.Get("json")
	var add, edit, del gjson.Result
	switch p.agent = action.Get("app").Str; p.agent + " " + action.Get("mark").Str {
	case chatAgent + " chat-dm-action":
		diff := body.Get("diff")
		if reply := diff.Get("delta.reply"); reply.Exists() {
			p.parent, diff = diff.Get("id").Str, reply
		}
		p.chat, p.id, add, del = body.Get("ship").Str, diff.Get("id").Str, diff.Get("delta.add.memo"), diff.Get("delta.del")
	case channelsAgent + " channel-action-1":
		change := body.Get("channel.action.post")
		if reply := change.Get("reply"); reply.Exists() {
			p.parent, change = reply.Get("id").String(), reply.Get("action")
		}
		add, edit, del = change.Get("add"), change.Get("edit"), change.Get("del")
		p.chat, p.id = body.Get("channel.nest").Str, cmp.Or(edit.Get("id").String(), del.String())
	}
	switch {
	case add.Exists():
		p.effect, p.memo = fake.Post, add
	case edit.Exists():
		p.effect, p.memo = fake.Edit, edit.Get("[essay,memo].0")
	case del.Exists():
		p.effect = fake.Delete
	}
	return p, p.effect != ""
}

// resolve gives the ledger's id for one that was written, if the agent can read it.
func (p poke) resolve(id string) (resolved string, readable bool) {
	if p.agent == chatAgent {
		return id, writID.MatchString(id)
	}
	return undotted(id), postID.MatchString(id)
}

// apply gives a refusal only where the bot's own ship would. What a channel's host or the other
// ship turns down is dropped in silence.
func (p poke) apply(call *fake.Call) *fake.Refusal {
	id, idReadable := p.resolve(p.id)
	parent, parentReadable := p.resolve(p.parent)
	if !idReadable && (p.agent == chatAgent || p.effect != fake.Post) || !parentReadable && p.parent != "" {
		return badShape
	}
	draft := &fake.Message{ID: id, Thread: parent, IDWithheld: id == ""}
	if p.effect != fake.Delete {
		if refusal := show(call, draft, p.memo); refusal != nil {
			return refusal
		}
	}
	chat := call.Chat(p.chat)
	if chat == nil || agentOf(chat) != p.agent {
		return notJoined
	}
	switch root, own := chat.Visible(parent), chat.Visible(id); {
	case parent != "" && (root == nil || root.Thread != ""):
	case p.effect == fake.Post:
		if strings.HasPrefix(id, "~") {
			call.UseKey(id, chat.ID, forEver)
		}
		call.Post(chat, draft)
	case own == nil || own.Sender != call.Account.UserID || own.Thread != parent:
	case p.effect == fake.Delete:
		call.Delete(own)
	default:
		call.Edit(own, func(m *fake.Message) {
			m.Text, m.Links, m.Files, m.Forms, m.Native = draft.Text, draft.Links, draft.Files, draft.Forms, draft.Native
		})
	}
	return nil
}
