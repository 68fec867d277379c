package googlechat

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

var customID = regexp.MustCompile(`^client-[a-z0-9-]{0,56}$`)

// stored is the Native of an app's message.
type stored struct {
	content
	customID, threadKey string
}

func storedIn(m *fake.Message) stored {
	s, _ := m.Native.(stored)
	return s
}

func onWire(m *fake.Message, space *fake.Chat) fake.Object {
	wire := fake.Object{
		"name": m.ID, "sender": userOnWire(m.Sender, m.FromBot), "createTime": m.SentAt.UTC(), "text": m.Text,
		"thread": fake.Object{"name": threadOf(m)}, "threadReply": m.Thread != "", "space": spaceOnWire(space),
	}
	if s, isApps := m.Native.(stored); isApps {
		if wire["text"] = s.text; s.customID != "" {
			wire["clientAssignedMessageId"] = s.customID
		}
		if s.cards != "" {
			wire["cardsV2"] = json.RawMessage(s.cards)
		}
	}
	return wire
}

func userOnWire(name string, isBot bool) fake.Object {
	if isBot {
		return fake.Object{"name": name, "displayName": botName, "type": "BOT"}
	}
	return fake.Object{"name": name, "displayName": "Human", "type": "HUMAN"}
}

func create(call *fake.Call, space *fake.Chat) fake.Response {
	params := call.Params()
	s := stored{contentOf(call), params.Get("messageId"), threadKeyOf(call)}
	if requestID := params.Get("requestId"); requestID != "" {
		call.UseKey(requestID, space.ID, keyWindow)
	}
	draft := &fake.Message{Silent: params.Get("createMessageNotificationOptions.notificationType") == "NOTIFICATION_TYPE_SILENT"}
	if refusal := s.draft(call, space, draft); refusal != nil && !call.Repeated() {
		return call.Refuse(refusal)
	}
	// A repeat gets the first message's names, around its own content.
	posted := *call.Post(space, draft)[0]
	posted.Native = s
	return fake.JSON(http.StatusOK, onWire(&posted, space))
}

func (s stored) draft(call *fake.Call, space *fake.Chat, m *fake.Message) (refusal *fake.Refusal) {
	switch refusal = s.show(m, space); {
	case refusal != nil:
		return refusal
	case s.customID != "" && !customID.MatchString(s.customID):
		return badMessageID
	case call.KeyIsTaken():
		return othersKey
	case s.customID != "" && find(space, s.customID) != nil:
		return alreadyExists
	}
	if quote := gjson.Parse(call.Params().Get("quotedMessageMetadata")); quote.Exists() {
		quoted := space.Visible(quote.Get("name").Str)
		if quoted == nil || !quoted.Edited && quote.Get("lastUpdateTime").Time().Sub(quoted.SentAt).Abs() > time.Millisecond {
			return badQuote
		}
		m.ReplyTo = quoted.ID
	}
	m.Thread, refusal = chooseThread(call, space)
	return refusal
}

// find takes the last part of a message's name, or its custom id.
func find(space *fake.Chat, id string) *fake.Message {
	if !customID.MatchString(id) {
		return space.Visible(space.ID + "/messages/" + id)
	}
	if i := slices.IndexFunc(space.Timeline(), func(m *fake.Message) bool { return !m.Deleted && storedIn(m).customID == id }); i >= 0 {
		return space.Timeline()[i]
	}
	return nil
}

func get(call *fake.Call, space *fake.Chat) fake.Response {
	message := find(space, call.HTTP.PathValue("message"))
	if message == nil {
		return call.Refuse(messageNotFound)
	}
	return fake.JSON(http.StatusOK, onWire(message, space))
}

func ownMessage(call *fake.Call, space *fake.Chat) (*fake.Message, *fake.Refusal) {
	switch message := find(space, call.HTTP.PathValue("message")); {
	case message == nil:
		return nil, messageNotFound
	case message.Sender != call.Account.UserID:
		return nil, notOwn
	default:
		return message, nil
	}
}

func patch(call *fake.Call, space *fake.Chat) fake.Response {
	message, refusal := ownMessage(call, space)
	if refusal == messageNotFound && call.Params().Get("allowMissing") == "true" {
		return call.NotModelled()
	} else if refusal != nil {
		return call.Refuse(refusal)
	}
	s, edited := storedIn(message), *message
	for path := range strings.SplitSeq(call.Params().Get("updateMask"), ",") {
		if !s.take(strings.TrimSpace(path), contentOf(call)) {
			return call.Refuse(badMask)
		}
	}
	if refusal := s.show(&edited, space); refusal != nil {
		return call.Refuse(refusal)
	}
	edited.Edited = true
	call.Edit(message, func(m *fake.Message) { *m = edited })
	return fake.JSON(http.StatusOK, onWire(&edited, space))
}

func remove(call *fake.Call, space *fake.Chat) fake.Response {
	message, refusal := ownMessage(call, space)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	call.Delete(message)
	return fake.JSON(http.StatusOK, fake.Object{})
}
