package matrix

import (
	"encoding/json"
	"html"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// saidContent words a message that no request made, as a client would have.
func saidContent(said *fake.Message) object {
	content := saidText(said)
	relatesTo := object{}
	if said.Thread != "" {
		relatesTo = object{
			"rel_type": threadRelation, "event_id": said.Thread,
			"is_falling_back": said.ReplyTo == "", "m.in_reply_to": object{"event_id": said.Thread},
		}
	}
	if said.ReplyTo != "" {
		relatesTo["m.in_reply_to"] = object{"event_id": said.ReplyTo}
	}
	if len(relatesTo) > 0 {
		content["m.relates_to"] = relatesTo
	}
	return content
}

// saidText is the part of the content that an edit replaces.
func saidText(said *fake.Message) object {
	content := object{}
	for key, value := range fieldsOf(gjson.ParseBytes(said.Tag)) {
		if !specKey.MatchString(key) && fake.ValidJSON(value.Raw) {
			content[key] = json.RawMessage(value.Raw)
		}
	}
	content["msgtype"], content["body"], content["m.mentions"] = "m.text", said.Text, object{}
	if len(said.Files) > 0 {
		// A body that differs from the filename is a caption.
		file := said.Files[0]
		content["url"], content["filename"], content["info"] = file.ID, file.Name, object{"mimetype": file.MimeType, "size": len(file.Data)}
		if content["msgtype"] = "m.file"; file.IsImage() {
			content["msgtype"] = "m.image"
		}
	}
	if len(said.Mentions) == 0 {
		return content
	}
	var names, links string
	for _, user := range said.Mentions {
		names += displayName(user) + ": "
		links += `<a href="https://matrix.to/#/` + user + `">` + displayName(user) + "</a>: "
	}
	content["m.mentions"], content["body"] = object{"user_ids": said.Mentions}, names+said.Text
	content["format"], content["formatted_body"] = htmlFormat, links+strings.ReplaceAll(html.EscapeString(said.Text), "\n", "<br>")
	return content
}

// Chronicle implements [fake.Chronicler].
func (Dialect) Chronicle(entry *fake.Message, before fake.Message, after *fake.Message) {
	if after.Deleted {
		entry.Native = event{kind: redactionType, redacts: after.ID}
		return
	}
	// The original keeps its content on the wire.
	original := eventOf(&before)
	original.content = fake.Encode(contentOf(&before))
	after.Native, after.Aliases = original, append(after.Aliases, entry.ID)

	entry.Native = event{
		kind: messageType, relation: relation{kind: editRelation, parent: after.ID}, replaces: true,
		content: fake.Encode(object{
			"msgtype": "m.text", "body": "* " + after.Text, "m.mentions": object{}, "m.new_content": saidText(after),
			"m.relates_to": object{"rel_type": editRelation, "event_id": after.ID},
		}),
	}
}
