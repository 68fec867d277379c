package whatsapp

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// callbackData is what a send asked to have in its statuses.
type callbackData string

func sendMessage(call *fake.Call) fake.Response {
	params := call.Params()
	chat, callback := call.Chat(params.Get("to")), params.Get("biz_opaque_callback_data")
	switch {
	case params.Get("to") == "":
		return call.Refuse(invalid("to is required"))
	case chat == nil && strings.HasPrefix(params.Get("to"), "+"):
		chat = call.DirectWith(params.Get("to")[1:])
	}
	switch {
	case chat == nil:
		return call.Refuse(unknownRecipient)
	case (chat.Kind != fake.Direct) != (params.Get("recipient_type") == "group"):
		return call.Refuse(invalid("recipient_type does not match to"))
	case utf8.RuneCountInString(callback) > callbackLimit:
		return call.Refuse(tooLong("biz_opaque_callback_data", callbackLimit))
	}
	draft, kind := &fake.Message{Native: callbackData(callback)}, cmp.Or(params.Get("type"), "text")
	if refused := fill(call, draft, kind, gjson.Parse(params.Get(kind))); refused != nil {
		return call.Refuse(refused)
	}
	if quoted := chat.Visible(gjson.Get(params.Get("context"), "message_id").Str); quoted != nil {
		draft.ReplyTo = quoted.ID
	}
	return accepted(call, chat.ID, call.Post(chat, draft)[0].ID)
}

func react(call *fake.Call) fake.Response {
	return accepted(call, call.Params().Get("to"), "wamid."+rand.Text())
}

func accepted(call *fake.Call, recipient, id string) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{
		"messaging_product": "whatsapp",
		"contacts":          []fake.Object{{"input": call.Params().Get("to"), "wa_id": recipient}},
		"messages":          []fake.Object{{"id": id}},
	})
}

func fill(call *fake.Call, draft *fake.Message, kind string, content gjson.Result) *fake.Refusal {
	switch kind {
	case "text":
		return addText(draft, "text.body", content.Get("body").Str, textLimit)
	case "image", "document", "video", "audio":
		return addMedia(call, draft, kind, content)
	case "interactive":
		return addInteractive(draft, content)
	case "template", "sticker", "location", "contacts":
		return fake.Unmodelled
	default:
		return invalid("type is not one of the message types")
	}
}

func tooLong(field string, limit int) *fake.Refusal {
	return invalid(fmt.Sprintf("%s must be at most %d characters long", field, limit))
}

// addText shows a required field, on a line of its own.
func addText(draft *fake.Message, field, text string, limit int) *fake.Refusal {
	switch {
	case text == "":
		return invalid(field + " is required")
	case utf8.RuneCountInString(text) > limit:
		return tooLong(field, limit)
	case draft.Text != "":
		draft.Text += "\n"
	}
	shown := show(text)
	if draft.Text += shown; shown != text {
		draft.Forms |= fake.FormMarkup
	}
	return nil
}

func addMedia(call *fake.Call, draft *fake.Message, kind string, content gjson.Result) *fake.Refusal {
	file, found := call.File(content.Get("id").String())
	if link := content.Get("link").Str; link != "" {
		if file, found = call.Fetch(link); !found {
			// The real answer is a success, and perhaps a failed status later.
			return fake.Unmodelled
		}
	}
	caption := content.Get("caption").Str
	switch {
	case !found:
		return invalid(kind + ".id is not the id of an upload")
	case kind == "audio" && caption != "":
		return invalid("audio has no caption")
	case kind == "audio" && content.Get("voice").Bool():
		draft.Forms = fake.FormVoice
	case kind == "image":
		draft.Forms = fake.FormImage
	default:
		draft.Forms, file.Name = fake.FormFile, cmp.Or(content.Get("filename").Str, "Untitled")
	}
	if draft.Files = []fake.File{file}; caption == "" {
		return nil
	}
	return addText(draft, kind+".caption", caption, captionLimit)
}

func addInteractive(draft *fake.Message, content gjson.Result) (refused *fake.Refusal) {
	var labels []gjson.Result
	switch content.Get("type").Str {
	case "button":
		labels = content.Get("action.buttons.#.reply.title").Array()
	case "cta_url":
		labels, draft.Links = content.Get("action.parameters.display_text").Array(), []string{content.Get("action.parameters.url").Str}
	default:
		return fake.Unmodelled
	}
	if draft.Forms = fake.FormCard; len(labels) == 0 || len(labels) > buttonsLimit {
		return invalid("interactive.action must have 1 to 3 buttons")
	}
	add := func(field string, value gjson.Result, limit int) {
		refused = cmp.Or(refused, addText(draft, "interactive."+field, value.Str, limit))
	}
	if header := content.Get("header.text"); header.Exists() {
		add("header.text", header, headerLimit)
	}
	add("body.text", content.Get("body.text"), captionLimit)
	if footer := content.Get("footer.text"); footer.Exists() {
		add("footer.text", footer, headerLimit)
	}
	for _, label := range labels {
		add("action", label, labelLimit)
	}
	return refused
}

func mediaID(serial int64) string { return strconv.FormatInt(1e15+serial, 10) }

func uploadMedia(call *fake.Call) fake.Response {
	file, found := call.Params().File("file")
	if !found {
		return call.Refuse(invalid("file is required"))
	}
	id := mediaID(call.NewSerial())
	call.SaveFile(id, file)
	return fake.JSON(http.StatusOK, fake.Object{"id": id})
}
