package imessage

import (
	"encoding/json"
	"slices"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// chatNames are the ways to name a chat beside its rowid.
type chatNames struct {
	identifier, guid, name string
	isGroup                bool
}

func namesOf(chat *fake.Chat) chatNames {
	switch chat.Kind {
	case fake.Direct:
		return chatNames{identifier: chat.Human, guid: "iMessage;-;" + chat.Human}
	case fake.Own:
		return chatNames{identifier: chat.Human, guid: "any;-;" + chat.Human}
	default:
		return chatNames{"chat" + chat.ID, "iMessage;+;chat" + chat.ID, "Group " + chat.ID, true}
	}
}

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// row is a message in one bot's database. A reflection is the second row that a post in the own
// chat leaves, which looks like one that the human wrote.
type row struct {
	*fake.Message
	chat       *fake.Chat
	reflection bool
}

func (r row) id() int {
	if r.reflection {
		return rowID(r.Serial) + 1
	}
	return rowID(r.Serial)
}

// rowsOf lists a chat's rows, oldest first.
func rowsOf(bot *fake.Account, chat *fake.Chat) (rows []row) {
	for _, message := range chat.Timeline() {
		if message.Deleted {
			continue
		}
		if rows = append(rows, row{message, chat, false}); isReflected(bot, chat, message) {
			rows = append(rows, row{message, chat, true})
		}
	}
	return rows
}

func isReflected(bot *fake.Account, chat *fake.Chat, message *fake.Message) bool {
	return chat.Kind == fake.Own && message.Sender == bot.UserID
}

func (r row) onWire(bot *fake.Account, withAttachments bool) fake.Object {
	names, sender, destination := namesOf(r.chat), r.Sender, bot.UserID
	if r.chat.Kind == fake.Own {
		sender, destination = r.chat.Human, r.chat.Human
	}
	attachments := []fake.Object{}
	for _, file := range r.Files {
		if withAttachments {
			attachments = append(attachments, fake.Object{
				"filename": file.Name, "transfer_name": file.Name, "uti": "public.data", "mime_type": file.MimeType,
				"total_bytes": len(file.Data), "is_sticker": false, "original_path": "", "missing": true,
			})
		}
	}
	return fake.Object{
		"id": r.id(), "guid": guid(r.chat, r.id()), "text": r.Text, "created_at": timestamp(r.SentAt),
		"sender": sender, "is_from_me": r.Sender == bot.UserID && !r.reflection, "destination_caller_id": destination,
		"chat_id": json.Number(r.chat.ID), "chat_guid": names.guid, "chat_identifier": names.identifier, "chat_name": names.name,
		"is_group": names.isGroup, "participants": []string{r.chat.Human}, "attachments": attachments, "reactions": []any{},
	}
}

// listChats has the chat with the latest message first, and none that is empty.
func listChats(r request) fake.Response {
	var latest []row
	for _, chat := range r.Chats() {
		if rows := rowsOf(r.Account, chat); len(rows) > 0 {
			latest = append(latest, rows[len(rows)-1])
		}
	}
	slices.SortFunc(latest, func(a, b row) int { return b.id() - a.id() })
	chats := []fake.Object{}
	for _, last := range latest[:min(len(latest), r.limit(20))] {
		names := namesOf(last.chat)
		chats = append(chats, fake.Object{
			"id": json.Number(last.chat.ID), "identifier": names.identifier, "guid": names.guid, "name": names.name, "service": "iMessage",
			"is_group": names.isGroup, "participants": []string{last.chat.Human}, "last_message_at": timestamp(last.SentAt),
		})
	}
	return r.answer(fake.Object{"chats": chats})
}

func history(r request) fake.Response {
	start, end := r.params.Get("start"), r.params.Get("end")
	switch {
	case r.text("chat_id") == "":
		return r.Refuse(invalid("chat_id is required"))
	case start.Exists() && start.Time().IsZero() || end.Exists() && end.Time().IsZero():
		return r.Refuse(invalid("invalid ISO 8601 date"))
	case r.params.Get("participants.0").Exists():
		return r.NotModelled()
	}
	messages := []fake.Object{}
	if chat := r.Chat(r.text("chat_id")); chat != nil {
		for _, found := range slices.Backward(rowsOf(r.Account, chat)) {
			if len(messages) < r.limit(50) && !found.SentAt.Before(start.Time()) && (!end.Exists() || found.SentAt.Before(end.Time())) {
				messages = append(messages, found.onWire(r.Account, r.params.Get("attachments").Bool()))
			}
		}
	}
	return r.answer(fake.Object{"messages": messages})
}
