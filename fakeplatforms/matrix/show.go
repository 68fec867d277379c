package matrix

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/htmltext"
)

const htmlFormat = "org.matrix.custom.html"

var mediaForms = map[string]fake.Form{
	"m.image": fake.FormImage, "m.audio": fake.FormVoice, "m.video": fake.FormFile, "m.file": fake.FormFile,
}

// replyFallback is the quotation that older clients put before a reply. It opens
// with the quoted sender, which tells it from a quotation in the reply itself.
var replyFallback = regexp.MustCompile(`^> (\* )?<@.*(\n> .*)*\n*`)

// newMessage is what a reader sees of an m.room.message.
func newMessage(call *fake.Call, content fields) *fake.Message {
	m := &fake.Message{Silent: content["msgtype"].Str == "m.notice", MassMention: content.mentionsRoom()}
	if related := relationIn(content); related.kind == threadRelation {
		m.Thread = related.parent
	}
	if fallingBack := fieldsOf(content["m.relates_to"])["is_falling_back"]; m.Thread == "" || fallingBack.Type != gjson.True {
		m.ReplyTo = inReplyTo(content)
	}
	show(call, m, content)
	return m
}

func inReplyTo(content fields) string {
	return fieldsOf(fieldsOf(content["m.relates_to"])["m.in_reply_to"])["event_id"].Str
}

// show sets the parts of a message that an edit can replace.
func show(call *fake.Call, m *fake.Message, content fields) {
	body := content["body"].Str
	m.Text, m.Links, m.Files, m.Forms = "", nil, nil, mediaForms[content["msgtype"].Str]
	m.Tag = tagIn(content)
	if m.Forms != 0 {
		name := cmp.Or(content["filename"].Str, body)
		attach(call, m, content, name)
		if body == name {
			return
		}
	}
	formatted := content["formatted_body"].Str
	if content["format"].Str == htmlFormat && formatted != "" && htmltext.Show(m, formatted) {
		return
	}
	if inReplyTo(content) != "" {
		body = body[len(replyFallback.FindString(body)):]
	}
	m.Text = body
}

// specKey matches the keys of a message that the spec, or a proposal for it, defines.
var specKey = regexp.MustCompile(`^(msgtype|body|format|formatted_body|url|file|filename|info|geo_uri|m\..*|org\.matrix\.msc.*)$`)

// tagIn is the object of a message's other keys, or nil.
func tagIn(content fields) json.RawMessage {
	var custom map[string]json.RawMessage
	for key, value := range content {
		if specKey.MatchString(key) {
			continue
		}
		if custom == nil {
			custom = map[string]json.RawMessage{}
		}
		custom[key] = json.RawMessage(value.Raw)
	}
	if custom == nil {
		return nil
	}
	return fake.Encode(custom)
}

// attach shows no file for a URL that leads nowhere. The server never checks it.
func attach(call *fake.Call, m *fake.Message, content fields, name string) {
	if content["org.matrix.msc3245.voice"].IsObject() {
		m.Forms = fake.FormVoice
	}
	if file, found := call.File(content["url"].Str); found {
		file.Name = cmp.Or(name, file.Name)
		file.MimeType = cmp.Or(fieldsOf(content["info"])["mimetype"].Str, file.MimeType)
		m.Files = []fake.File{file}
	}
}
