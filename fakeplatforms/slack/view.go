package slack

import (
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// view gathers what a reader sees of a message's parts, and the first reason to refuse it.
type view struct {
	call    *fake.Call
	message *fake.Message
	lines   []string
	refusal *fake.Refusal
	// markdownLength is shared by all of the message's markdown blocks.
	markdownLength int
}

func (v *view) refuse(refusal *fake.Refusal) {
	if v.refusal == nil {
		v.refusal = refusal
	}
}

func (v *view) addLine(text string) {
	if text != "" {
		v.lines = append(v.lines, text)
	}
}

func (v *view) addLink(target string) {
	if target != "" {
		v.message.Links = append(v.message.Links, target)
	}
}

func (v *view) addMrkdwn(source string, s style) { v.addLine(renderMrkdwn(v.message, source, s)) }

func (v *view) addMarkdown(source string) {
	v.message.ShowMarkdown(source)
	v.addLine(v.message.Text)
}

func (v *view) addFile(file fake.File) {
	v.message.Files = append(v.message.Files, file)
	if strings.HasPrefix(file.MimeType, "image/") {
		v.message.Forms |= fake.FormImage
	} else {
		v.message.Forms |= fake.FormFile
	}
}

// addPicture reports whether the URL could be fetched.
func (v *view) addPicture(address string) bool {
	file, found := v.call.Fetch(address)
	if found {
		v.message.Files = append(v.message.Files, file)
		v.message.Forms |= fake.FormImage
	}
	return found
}

// addAttachments reads the legacy form, of which Slack checks little.
func (v *view) addAttachments(attachments []gjson.Result) {
	if len(attachments) > attachmentLimit {
		v.refuse(invalid("too_many_attachments"))
	}
	for _, attachment := range attachments {
		texts := []string{"pretext", "author_name", "title", "text", "fields.#.[title,value]|@flatten", "actions.#.text", "footer"}
		for _, path := range texts {
			for _, text := range attachment.Get(path).Array() {
				v.addMrkdwn(text.String(), style{})
			}
		}
		for _, path := range []string{"author_link", "title_link", "actions.#.url"} {
			for _, link := range attachment.Get(path).Array() {
				v.addLink(link.String())
			}
		}
		if len(attachment.Get("actions").Array()) > 0 {
			v.message.Forms |= fake.FormCard
		}
		if blocks := attachment.Get("blocks"); len(blocks.Array()) > 0 {
			v.addBlocks(blocks)
		}
		v.addPicture(attachment.Get("image_url").String())
	}
}
