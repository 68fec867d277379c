package zalo

import (
	"strings"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

func inChat(handle func(*fake.Call, *fake.Chat) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		chat := call.Chat(call.Params().Get("chat_id"))
		if chat == nil {
			return call.Refuse(badRequest)
		}
		return handle(call, chat)
	}
}

func sendMessage(call *fake.Call, chat *fake.Chat) fake.Response {
	text := call.Params().Get("text")
	if text == "" {
		return call.Refuse(badRequest)
	}
	return post(call, chat, &fake.Message{Text: text})
}

// sendPhoto takes only a URL: Zalo has no upload.
func sendPhoto(call *fake.Call, chat *fake.Chat) fake.Response {
	photo, found := call.Fetch(call.Params().Get("photo"))
	if !found || !strings.HasPrefix(photo.MimeType, "image/") {
		return call.Refuse(badRequest)
	}
	return post(call, chat, &fake.Message{Text: call.Params().Get("caption"), Files: []fake.File{photo}, Forms: fake.FormImage})
}

func post(call *fake.Call, chat *fake.Chat, draft *fake.Message) fake.Response {
	switch styles := call.Params().Get("text_styles"); {
	case utf8.RuneCountInString(draft.Text) > textLimit:
		return call.Refuse(badRequest)
	case call.Params().Get("parse_mode") != "":
		return call.NotModelled()
	case styles != "" && styles != "[]":
		draft.Forms |= fake.FormMarkup
	}
	posted := call.Post(chat, draft)[0]
	return answer(fake.Object{"message_id": posted.ID, "date": posted.SentAt.UnixMilli()})
}
