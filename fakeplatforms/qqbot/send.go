package qqbot

import (
	"cmp"
	"encoding/base64"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// The values of msg_type.
const (
	typeText     = "0"
	typeMarkdown = "2"
	typeTyping   = "6"
	typeMedia    = "7"
)

// fileForms holds the form of each file_type. The second is a video.
var fileForms = map[string]fake.Form{"1": fake.FormImage, "2": fake.FormFile, "3": fake.FormVoice, "4": fake.FormFile}

// stored is what QQ keeps of a message.
type stored struct {
	// at is by the world's clock. answers is the msg_id of a passive reply.
	at      time.Time
	answers string
	// source and index are those of a stream's last write.
	source string
	index  int
}

func storedOf(m *fake.Message) stored {
	s, _ := m.Native.(stored)
	return s
}

// upload is the chat for which a file was uploaded, and as what.
type upload struct {
	chat string
	form fake.Form
}

func sendMessage(call *fake.Call, chat *fake.Chat) fake.Response {
	body := gjson.ParseBytes(call.Body)
	draft := &fake.Message{Text: body.Get("content").Str}
	source := draft.Text
	switch kind := cmp.Or(call.Params().Get("msg_type"), typeText); {
	case body.Get("keyboard").IsObject() || body.Get("markdown.custom_template_id").Str != "":
		return call.NotModelled()
	case kind == typeMarkdown:
		source = body.Get("markdown.content").Str
		draft.ShowMarkdown(source)
	case kind == typeMedia:
		file, _ := call.File(body.Get("media.file_info").Str)
		uploaded, _ := file.Native.(upload)
		if uploaded.chat != chat.ID {
			return call.Refuse(badRequest)
		}
		draft.Files, draft.Forms = []fake.File{file}, uploaded.form
	case kind != typeText:
		return call.NotModelled()
	}
	if quoted := chat.Visible(body.Get("message_reference.message_id").Str); quoted != nil {
		draft.ReplyTo = quoted.ID
	}
	return post(call, chat, draft, source)
}

// post sends a passive reply if the request has a msg_id, and else a proactive message.
func post(call *fake.Call, chat *fake.Chat, draft *fake.Message, source string) fake.Response {
	answers := call.Params().Get("msg_id")
	if refusal := checkSource(source, draft); refusal != nil {
		return call.Refuse(refusal)
	} else if answers != "" {
		if refusal := checkReply(call, chat, answers); refusal != nil {
			return call.Refuse(refusal)
		}
	}
	draft.ReplyTo, draft.Native = cmp.Or(draft.ReplyTo, answers), stored{at: call.Account.Now(), answers: answers, source: source}
	return receiptOf(call.Post(chat, draft)[0])
}

func checkSource(source string, m *fake.Message) *fake.Refusal {
	switch {
	case source == "" && len(m.Files) == 0:
		return badRequest
	case utf8.RuneCountInString(source) > refusedLength:
		return tooLong
	default:
		return nil
	}
}

func receiptOf(m *fake.Message) fake.Response {
	return answer(fake.Object{"id": m.ID, "timestamp": m.SentAt.Format(time.RFC3339)})
}

func checkReply(call *fake.Call, chat *fake.Chat, id string) *fake.Refusal {
	if refusal := checkWindow(call, chat, id); refusal != nil {
		return refusal
	}
	if call.UseKey(id+"/"+cmp.Or(call.Params().Get("msg_seq"), "1"), "", directWindow); call.Repeated() {
		return duplicate
	}
	replies := 0
	for _, m := range chat.Since(chat.Message(id)) {
		if m.Sender == call.Account.UserID && storedOf(m).answers == id {
			replies++
		}
	}
	if replies >= repliesLimit {
		return usedUp
	}
	return nil
}

// checkWindow says why a message cannot be answered now, if it cannot.
func checkWindow(call *fake.Call, chat *fake.Chat, id string) *fake.Refusal {
	asked, window := chat.Visible(id), groupWindow
	if chat.Kind == fake.Direct {
		window = directWindow
	}
	if asked == nil || asked.FromBot {
		return badMessageID
	} else if at := storedOf(asked).at; !at.IsZero() && call.Account.Now().Sub(at) > window {
		return expired
	}
	return nil
}

func uploadFile(call *fake.Call, chat *fake.Chat) fake.Response {
	params := call.Params()
	file, found := call.Fetch(params.Get("url"))
	if data, err := base64.StdEncoding.DecodeString(params.Get("file_data")); err == nil && len(data) > 0 {
		file, found = fake.File{Data: data}, true
	}
	form := fileForms[params.Get("file_type")]
	if !found || form == 0 {
		return call.Refuse(badRequest)
	}
	file.Name, file.Native = cmp.Or(params.Get("file_name"), file.Name), upload{chat.ID, form}
	if params.Get("srv_send_msg") == "true" {
		return post(call, chat, &fake.Message{Files: []fake.File{file}, Forms: form}, "")
	}
	id := openID("file", call.NewSerial())
	call.SaveFile(id, file)
	return answer(fake.Object{"file_uuid": id, "file_info": id, "ttl": 0})
}

func recall(call *fake.Call, chat *fake.Chat) fake.Response {
	switch m := chat.Visible(call.HTTP.PathValue("message")); {
	case m == nil || m.Sender != call.Account.UserID:
		return call.Refuse(badMessageID)
	case call.Account.Now().Sub(storedOf(m).at) > recallWindow:
		return call.Refuse(tooOld)
	default:
		call.Delete(m)
		return answer(fake.Object{})
	}
}
