package synologychat

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

var link = regexp.MustCompile(`<(https?://[^<>|\s]+)(?:\|([^<>]*))?>`)

func succeed(data fake.Object) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{"data": data, "success": true})
}

func chatbot(call *fake.Call) fake.Response {
	source, inForm := call.Params().Lookup("payload")
	if !inForm {
		source = string(call.Body)
	}
	payload := gjson.Parse(source)
	users := payload.Get("user_ids").Array()
	switch {
	case source == "":
		return call.Refuse(noPayload)
	case !payload.IsObject() || !fake.ValidJSON(source):
		return call.Refuse(badPayload)
	case len(users) == 0:
		return call.Refuse(noTarget)
	case len(users) > 1 || payload.Get("attachments.0").Exists():
		return call.NotModelled()
	}
	chat := call.Chat(users[0].String())
	if chat == nil {
		return call.Refuse(noTarget)
	}
	draft := &fake.Message{}
	if refusal := show(call, draft, payload.Get("text").String(), payload.Get("file_url").String()); refusal != nil {
		return call.Refuse(refusal)
	}
	posts := fake.Object{chat.ID: json.Number(call.Post(chat, draft)[0].ID)}
	return succeed(fake.Object{"fail": nil, "succ": fake.Object{"user_id_post_map": posts}})
}

func show(call *fake.Call, m *fake.Message, text, fileURL string) *fake.Refusal {
	if utf8.RuneCountInString(text) > textLimit {
		return tooLong
	}
	m.Text = link.ReplaceAllStringFunc(text, func(markup string) string {
		match := link.FindStringSubmatch(markup)
		if m.Links = append(m.Links, match[1]); match[2] != "" {
			m.Forms |= fake.FormMarkup
		}
		return cmp.Or(match[2], match[1])
	})
	file, found := call.Fetch(fileURL)
	switch {
	case fileURL == "" && text == "":
		return noPayload
	case fileURL == "":
		return nil
	case !found:
		return badFile
	case len(file.Data) > fileLimit:
		return fileTooLarge
	case strings.HasPrefix(file.MimeType, "image/"):
		m.Forms |= fake.FormImage
	default:
		m.Forms |= fake.FormFile
	}
	m.Files = []fake.File{file}
	return nil
}

func username(id string) string { return "user" + id }

func listUsers(call *fake.Call) fake.Response {
	var users []fake.Object
	for _, id := range call.Account.Humans() {
		users = append(users, fake.Object{"user_id": json.Number(id), "username": username(id), "nickname": username(id)})
	}
	return succeed(fake.Object{"users": users})
}
