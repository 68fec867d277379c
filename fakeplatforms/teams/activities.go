package teams

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// threadMark joins a channel's id and that of a thread's first message into a conversation's id.
const threadMark = ";messageid="

// place is what a conversation's id names.
type place struct {
	*fake.Chat
	thread string
}

func inChat(handle func(*fake.Call, place) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		id, thread, _ := strings.Cut(call.HTTP.PathValue("chat"), threadMark)
		switch chat := call.Chat(id); {
		case chat == nil || thread != "" && (chat.Kind != fake.Forum || chat.Message(thread) == nil):
			return call.Refuse(chatNotFound)
		case call.Params().Malformed:
			return call.Refuse(badActivity)
		default:
			return handle(call, place{chat, thread})
		}
	}
}

func send(call *fake.Call, in place) fake.Response {
	if streamInfo(call).Exists() {
		return startStream(call, in)
	}
	drafts, refusal := readMessage(call, in.Chat)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	// Only a channel shows which activity is answered, and it does so by the thread.
	if answered := in.Message(call.HTTP.PathValue("id")); answered != nil && in.Kind == fake.Forum && in.thread == "" {
		in.thread = cmp.Or(answered.Thread, answered.ID)
	}
	for _, draft := range drafts {
		draft.Thread, draft.IDWithheld = in.thread, len(drafts) > 1
	}
	if posted := call.Post(in.Chat, drafts...); len(posted) == 1 {
		return fake.JSON(http.StatusCreated, fake.Object{"id": posted[0].ID})
	}
	return accepted
}

func ownMessage(call *fake.Call, chat *fake.Chat, id string) (*fake.Message, *fake.Refusal) {
	switch message := chat.Visible(id); {
	case message == nil:
		return nil, messageNotFound
	case message.Sender != call.Account.UserID:
		return nil, notOwn
	default:
		return message, nil
	}
}

func update(call *fake.Call, in place) fake.Response {
	message, refusal := ownMessage(call, in.Chat, call.HTTP.PathValue("id"))
	if refusal == nil {
		refusal = rewrite(call, in.Chat, message)
	}
	if refusal != nil {
		return call.Refuse(refusal)
	}
	return fake.JSON(http.StatusOK, fake.Object{"id": message.ID})
}

// rewrite puts the request's activity in the place of all that a message shows, and ends its stream.
func rewrite(call *fake.Call, chat *fake.Chat, message *fake.Message) *fake.Refusal {
	drafts, refusal := readMessage(call, chat)
	if refusal != nil {
		return refusal
	} else if len(drafts) > 1 {
		return splitEdit
	}
	call.Edit(message, func(m *fake.Message) {
		takeContent(m, drafts[0])
		m.Streaming = false
	})
	return nil
}

func takeContent(m, from *fake.Message) {
	m.Text, m.Links, m.Files, m.Forms, m.ReplyTo = from.Text, from.Links, from.Files, from.Forms, from.ReplyTo
}

func remove(call *fake.Call, in place) fake.Response {
	message, refusal := ownMessage(call, in.Chat, call.HTTP.PathValue("id"))
	if refusal != nil {
		return call.Refuse(refusal)
	}
	call.Delete(message)
	return fake.Response{}
}

func getMember(call *fake.Call, in place) fake.Response {
	human := person(in.Human)
	if id := call.HTTP.PathValue("id"); id != human["id"] && id != human["aadObjectId"] {
		return call.Refuse(memberNotFound)
	}
	return fake.JSON(http.StatusOK, human)
}

// openChat finds the personal chat with a human. The same call can start a thread in a channel.
func openChat(call *fake.Call) fake.Response {
	human := gjson.GetBytes(call.Body, "members.0.id").Str
	chat := call.DirectWith(human)
	switch _, posts := call.Params().Lookup("activity"); {
	case posts || chat == nil && call.Account.IsHuman(human):
		return call.NotModelled()
	case chat == nil:
		return call.Refuse(badActivity)
	default:
		return fake.JSON(http.StatusCreated, fake.Object{"id": chat.ID})
	}
}
