package signal

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/localfile"
)

var (
	styleRange = regexp.MustCompile(`^\d+:\d+:(?i:BOLD|ITALIC|SPOILER|STRIKETHROUGH|MONOSPACE)$`)
	dataURI    = regexp.MustCompile(`^data:([^;]+)(?:;filename=(.+))?;base64,`)
)

func (r request) send(call *fake.Call) fake.Response {
	chat, refusal := r.chat(call)
	draft := &fake.Message{Text: r.get("message").Str, Silent: r.get("noUrgent").Bool()}
	if refusal == nil {
		refusal = r.write(draft, chat)
	}
	if refusal != nil {
		return call.Refuse(refusal)
	}
	// The apps drop an edit whose message they lack. It has a timestamp of its own all the same.
	draft.Hidden = r.get("editTimestamp").Exists()
	call.Post(chat, draft)
	if edited := find(chat, call.Account.UserID, r.get("editTimestamp").String()); edited != nil {
		call.Edit(edited, func(m *fake.Message) {
			m.Text, m.Forms = draft.Text, m.Forms&^fake.FormMarkup|draft.Forms&fake.FormMarkup
			m.Aliases = append(slices.Clip(m.Aliases), draft.ID)
		})
	}
	return r.sent(chat, timestampOf(draft.ID))
}

func (r request) write(draft *fake.Message, chat *fake.Chat) *fake.Refusal {
	if r.get("sticker").Exists() {
		return fake.Unmodelled
	}
	for _, style := range r.get("textStyle").Array() {
		if !styleRange.MatchString(style.Str) {
			return invalid("bad-style", "Invalid textStyle syntax ("+style.Str+") expected 'start:length:STYLE'")
		}
		draft.Forms |= fake.FormMarkup
	}
	if quoted := r.get("quoteTimestamp"); quoted.Exists() {
		if !r.get("quoteAuthor").Exists() {
			return noQuoteAuthor
		}
		// A quote that names another author leads nowhere.
		if m := chat.Visible(quoted.String()); m != nil && names(r.get("quoteAuthor").Str, m.Sender) {
			draft.ReplyTo = m.ID
		}
	}
	for _, source := range r.get("attachment").Array() {
		file, err := load(source.Str)
		if err != nil {
			return rpcError("bad-attachment", fake.InvalidPayload, internalError, "Failed to send message: "+err.Error()+" (AttachmentInvalidException)")
		}
		draft.Files, draft.Forms = append(draft.Files, file), draft.Forms|r.formOf(file)
	}
	if draft.Text == "" && len(draft.Files) == 0 {
		return emptyMessage
	}
	return nil
}

func (r request) formOf(file fake.File) fake.Form {
	switch {
	case r.get("voiceNote").Bool():
		return fake.FormVoice
	case strings.HasPrefix(file.MimeType, "image/"):
		return fake.FormImage
	default:
		return fake.FormFile
	}
}

// load reads a data URI, or a file on the daemon's host.
func load(source string) (fake.File, error) {
	if head := dataURI.FindStringSubmatch(source); head != nil {
		name, nameErr := url.QueryUnescape(head[2])
		data, err := base64.StdEncoding.DecodeString(source[len(head[0]):])
		return fake.File{Name: name, MimeType: head[1], Data: data}, cmp.Or(nameErr, err)
	}
	return localfile.Read(source)
}

// find gives an author's message by the timestamp of its send, or of any edit.
func find(chat *fake.Chat, author, timestamp string) *fake.Message {
	if timestamp == "" {
		return nil
	}
	for _, m := range slices.Backward(chat.Timeline()) {
		if !m.Hidden && !m.Deleted && m.Sender == author && (m.ID == timestamp || slices.Contains(m.Aliases, timestamp)) {
			return m
		}
	}
	return nil
}

// remoteDelete succeeds whether or not there is such a message, which the daemon cannot know.
func (r request) remoteDelete(call *fake.Call) fake.Response {
	if chat, _ := r.chat(call); chat != nil {
		if m := find(chat, call.Account.UserID, r.get("targetTimestamp").String()); m != nil {
			call.Delete(m)
		}
	}
	return r.sendUnseen(call)
}

// sendUnseen is a send that adds no message to its chat.
func (r request) sendUnseen(call *fake.Call) fake.Response {
	chat, refusal := r.chat(call)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	return r.sent(chat, time.Now().UnixMilli())
}
