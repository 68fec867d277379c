package imessage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/localfile"
)

// send posts the text and then the file, as two messages. It finds the row that it has made by
// its text, so a file is never named.
func send(r request) fake.Response {
	text, path := r.text("text"), r.text("file")
	chat, refusal := r.recipient()
	switch transport := strings.ToLower(r.text("transport")); {
	case !slices.Contains([]string{"", "auto", "imessage", "sms"}, r.text("service")):
		return r.Refuse(invalid("invalid service"))
	case transport == "bridge":
		return r.NotModelled()
	case !slices.Contains([]string{"", "auto", "applescript"}, transport):
		return r.Refuse(invalid("invalid transport"))
	case refusal != nil:
		return r.Refuse(refusal)
	case text == "" && path == "":
		return r.Refuse(invalid("text or file is required"))
	case utf8.RuneCountInString(text) > textLimit:
		return r.Refuse(tooLong)
	}
	var drafts []*fake.Message
	if text != "" {
		drafts = append(drafts, &fake.Message{Text: text})
	}
	if path != "" {
		attached := attach(path)
		if attached == nil {
			return r.Refuse(noSuchFile)
		}
		drafts = append(drafts, attached)
	}
	first, result := r.Post(chat, drafts...)[0], fake.Object{"ok": true, "transport": "applescript"}
	if !first.IDWithheld {
		result["id"], result["guid"], first.Aliases = rowID(first.Serial), first.ID, []string{strconv.Itoa(rowID(first.Serial))}
	}
	return r.answer(result)
}

func (r request) recipient() (*fake.Chat, *fake.Refusal) {
	to, id, name := r.text("to"), r.text("chat_id"), cmp.Or(r.text("chat_guid"), r.text("chat_identifier"))
	switch {
	case to != "" && id+name != "":
		return nil, invalid("use to or chat_*; not both")
	case to+id+name == "":
		return nil, invalid("to is required for direct sends")
	case id != "" && r.Chat(id) == nil:
		return nil, unknownChat(id)
	case id != "":
		return r.Chat(id), nil
	}
	for _, chat := range r.Chats() {
		if names := namesOf(chat); name == names.guid || name == names.identifier || to == chat.Human && chat.Kind == fake.Direct {
			return r.Chat(chat.ID), nil
		}
	}
	return nil, noSuchBuddy
}

// attach is nil for what is no regular file, or is too large.
func attach(path string) *fake.Message {
	file, err := localfile.Read(path)
	if err != nil {
		return nil
	}
	form := fake.FormFile
	if strings.HasPrefix(file.MimeType, "image/") {
		form = fake.FormImage
	}
	return &fake.Message{Files: []fake.File{file}, Forms: form, IDWithheld: true}
}
