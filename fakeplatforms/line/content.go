package line

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// quotePrefix makes a quote token of a message's id.
const quotePrefix = "q3Plxr"

func readMessages(call *fake.Call, chat *fake.Chat) (drafts []*fake.Message, refused *fake.Refusal) {
	listed := gjson.Parse(call.Params().Get("messages"))
	objects := listed.Array()
	if !listed.IsArray() || len(objects) == 0 || len(objects) > messagesLimit {
		return nil, invalid("messages", "Size must be between 1 and 5")
	}
	for i, object := range objects {
		draft, at := &fake.Message{Silent: call.Params().Get("notificationDisabled") == "true"}, fmt.Sprintf("messages[%d].", i)
		if refused := fill(call, draft, at, object); refused != nil {
			return nil, refused
		}
		if token := object.Get("quoteToken").Str; token != "" {
			id, issued := strings.CutPrefix(token, quotePrefix)
			if draft.ReplyTo = id; !issued || chat.Message(id) == nil {
				return nil, invalid(at+"quoteToken", "Quote token is invalid")
			}
		}
		addCard(draft, object.Get("quickReply"))
		drafts = append(drafts, draft)
	}
	return drafts, nil
}

func fill(call *fake.Call, draft *fake.Message, at string, object gjson.Result) *fake.Refusal {
	switch kind := object.Get("type").Str; kind {
	case "text":
		draft.Text = object.Get("text").Str
		return checkLength(at+"text", draft.Text, textLimit)
	case "flex", "template":
		addCard(draft, object.Get("contents"))
		addCard(draft, object.Get("template"))
		return checkLength(at+"altText", object.Get("altText").Str, altTextLimit)
	case "image":
		return addImage(call, draft, at, object)
	case "textV2", "audio", "video", "sticker", "location", "imagemap", "coupon":
		return fake.Unmodelled
	default:
		return invalid(at+"type", "Must be one of the message types")
	}
}

func checkLength(property, text string, limit int) *fake.Refusal {
	switch {
	case text == "":
		return invalid(property, "May not be empty")
	case len(text) > limit && len(utf16.Encode([]rune(text))) > limit:
		return invalid(property, fmt.Sprint("Length must be between 0 and ", limit))
	default:
		return nil
	}
}

// addImage takes a hosted file's URL, though it is not HTTPS.
func addImage(call *fake.Call, draft *fake.Message, at string, object gjson.Result) *fake.Refusal {
	address := object.Get("originalContentUrl").Str
	file, hosted := call.Fetch(address)
	switch {
	case object.Get("previewImageUrl").Str == "":
		return invalid(at+"previewImageUrl", "May not be empty")
	case hosted:
		draft.Files, draft.Forms = []fake.File{file}, fake.FormImage
		return nil
	case strings.HasPrefix(address, "https://"):
		return fake.Unmodelled
	default:
		return invalid(at+"originalContentUrl", "Must be a valid HTTPS URL")
	}
}

// addCard shows the texts of a layout in the order in which they are written. Of an action,
// which is what has a label, only that shows.
func addCard(draft *fake.Message, node gjson.Result) {
	if node.Type != gjson.JSON {
		return
	}
	draft.Forms |= fake.FormCard
	isAction := node.Get("label").Exists()
	for name, value := range node.ForEach {
		switch {
		case name.Str == "uri":
			draft.Links = append(draft.Links, value.Str)
		case name.Str == "label", !isAction && (name.Str == "text" || name.Str == "title"):
			draft.Text = strings.TrimPrefix(draft.Text+"\n"+value.Str, "\n")
		default:
			addCard(draft, value)
		}
	}
}
