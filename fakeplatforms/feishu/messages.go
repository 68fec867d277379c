package feishu

import (
	"cmp"
	"strconv"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

type messageHandler func(*fake.Call, *fake.Message, *fake.Chat) fake.Response

func createMessage(call *fake.Call) fake.Response {
	params := call.Params()
	switch id, kind := params.Get("receive_id"), params.Get("receive_id_type"); {
	case kind == "user_id" || kind == "union_id" || kind == "email":
		return call.NotModelled()
	case kind == "chat_id" && strings.HasPrefix(id, "oc_"), kind == "open_id" && strings.HasPrefix(id, "ou_"):
		chat := call.ChatOrDirect(id)
		if chat == nil {
			return call.Refuse(notInChat)
		}
		return post(call, chat, &fake.Message{}, nil)
	default:
		return call.Refuse(badRequest)
	}
}

// replyMessage keeps an answer to a message of a topic in that topic. To post in a topic at
// all is to answer its first message, which therefore is no reply.
func replyMessage(call *fake.Call, parent *fake.Message, chat *fake.Chat) fake.Response {
	draft := &fake.Message{Thread: parent.Thread, ReplyTo: parent.ID}
	if parent.Thread == "" && (parent.OpensThread || call.Params().Get("reply_in_thread") == "true") {
		draft.Thread, draft.ReplyTo = parent.ID, ""
	}
	return post(call, chat, draft, parent)
}

func post(call *fake.Call, chat *fake.Chat, draft, parent *fake.Message) fake.Response {
	params := call.Params()
	if key := params.Get("uuid"); len(key) > keyLength {
		return call.Refuse(badRequest)
	} else if key != "" {
		call.UseKey(key, "", keyWindow)
	}
	refusal := content{kind: params.Get("msg_type"), source: params.Get("content")}.show(call, draft)
	if parent != nil && parent.Deleted {
		refusal = recalled
	}
	if refusal != nil && !call.Repeated() {
		return call.Refuse(refusal)
	}
	return answer(onWire(call, call.Post(chat, draft)[0]))
}

// onMessage finds the message of the path, which may have been recalled.
func onMessage(handle messageHandler) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		for _, chat := range call.Chats() {
			if m := chat.Message(call.HTTP.PathValue("message")); m != nil {
				return handle(call, m, call.Chat(chat.ID))
			}
		}
		return call.Refuse(badRequest)
	}
}

func onOwnMessage(handle func(*fake.Call, *fake.Message) fake.Response) func(*fake.Call) fake.Response {
	return onMessage(func(call *fake.Call, m *fake.Message, _ *fake.Chat) fake.Response {
		switch {
		case m.Deleted:
			return call.Refuse(recalled)
		case m.Sender != call.Account.UserID:
			return call.Refuse(notOwn)
		default:
			return handle(call, m)
		}
	})
}

func getMessage(call *fake.Call, m *fake.Message, _ *fake.Chat) fake.Response {
	return answer(fake.Object{"items": []fake.Object{onWire(call, m)}})
}

func updateMessage(call *fake.Call, m *fake.Message) fake.Response {
	old := contentOf(m)
	next := content{kind: call.Params().Get("msg_type"), source: call.Params().Get("content"), edits: old.edits + 1}
	switch {
	case !old.isText() || !next.isText():
		return call.Refuse(wrongType)
	case next.edits > editsLimit:
		return call.Refuse(editsUsedUp)
	}
	if refusal := next.replace(call, m); refusal != nil {
		return call.Refuse(refusal)
	}
	return answer(onWire(call, m))
}

func patchMessage(call *fake.Call, m *fake.Message) fake.Response {
	if contentOf(m).kind != interactive {
		return call.Refuse(wrongType)
	}
	if refusal := (content{kind: interactive, source: call.Params().Get("content")}).replace(call, m); refusal != nil {
		return call.Refuse(refusal)
	}
	return answer(fake.Object{})
}

func deleteMessage(call *fake.Call, m *fake.Message) fake.Response {
	call.Delete(m)
	return answer(fake.Object{})
}

// placeOf holds the fields that a message has both in an answer and in an event.
func placeOf(m *fake.Message) fake.Object {
	at := strconv.FormatInt(m.SentAt.UnixMilli(), 10)
	fields := fake.Object{"message_id": m.ID, "chat_id": m.Chat, "create_time": at, "update_time": at}
	if root := cmp.Or(m.Thread, m.ReplyTo); root != "" {
		fields["root_id"], fields["parent_id"] = root, cmp.Or(m.ReplyTo, root)
	}
	if m.Thread != "" || m.OpensThread {
		fields["thread_id"] = newID("omt_", cmp.Or(m.Thread, m.ID))[:20]
	}
	return fields
}

func onWire(call *fake.Call, m *fake.Message) fake.Object {
	fields, c := placeOf(m), contentOf(m)
	sender := fake.Object{"id": m.Sender, "id_type": "open_id", "sender_type": "user", "tenant_key": tenantKey}
	if m.FromBot {
		sender["sender_type"] = "app"
	}
	if m.Sender == call.Account.UserID {
		sender["id"], sender["id_type"] = appID(call.Account), "app_id"
	}
	fields["msg_type"], fields["body"], fields["sender"] = c.kind, fake.Object{"content": c.source}, sender
	fields["deleted"], fields["updated"] = m.Deleted, m.Edited
	return fields
}
