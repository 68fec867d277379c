package qa

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/encoding/json"

	fake "github.com/conform/conform/fakeplatforms"
)

// request is the body of every call but upload. Each reads the fields it needs.
type request struct {
	Chat string `json:"chat"`
	ID   string `json:"id"`
	Key  string `json:"key"`

	Text     string   `json:"text"`
	Markdown bool     `json:"markdown"`
	Buttons  []button `json:"buttons"`
	File     string   `json:"file"`
	FileKind string   `json:"fileKind"`

	Thread   string          `json:"thread"`
	ReplyTo  string          `json:"replyTo"`
	Quote    string          `json:"quote"`
	Silent   bool            `json:"silent"`
	Metadata json.RawMessage `json:"metadata"`
	Stream   bool            `json:"stream"`

	Before string `json:"before"`
}

type button struct {
	Label string `json:"label"`
	URL   string `json:"url"`
}

type wireMessage struct {
	ID       string          `json:"id"`
	Sender   string          `json:"sender"`
	FromBot  bool            `json:"fromBot,omitempty"`
	Text     string          `json:"text"`
	Mentions []string        `json:"mentions,omitempty"`
	Thread   string          `json:"thread,omitempty"`
	ReplyTo  string          `json:"replyTo,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
	SentAt   int64           `json:"sentAt"`
}

func onWire(m *fake.Message) wireMessage {
	return wireMessage{m.ID, m.Sender, m.FromBot, m.Text, m.Mentions, m.Thread, m.ReplyTo, m.Tag, m.SentAt.UnixMilli()}
}

var fileForms = map[string]fake.Form{"image": fake.FormImage, "voice": fake.FormVoice, "file": fake.FormFile}

// inChat reads the request, and finds its chat.
func inChat(handle func(*fake.Call, request, *fake.Chat) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		var r request
		if json.Unmarshal(call.Body, &r) != nil {
			return call.Refuse(badRequest)
		}
		chat := call.Chat(r.Chat)
		if chat == nil {
			return call.Refuse(chatNotFound)
		}
		if r.Key != "" {
			call.UseKey(r.Key, "", keyWindow)
		}
		return handle(call, r, chat)
	}
}

// onOwnMessage finds the message that the request names, if the caller wrote it.
func onOwnMessage(handle func(*fake.Call, request, *fake.Message) fake.Response) func(*fake.Call) fake.Response {
	return inChat(func(call *fake.Call, r request, chat *fake.Chat) fake.Response {
		message := chat.Message(r.ID)
		switch {
		case message == nil:
			return call.Refuse(messageNotFound)
		case message.Sender != call.Account.UserID:
			return call.Refuse(forbidden)
		default:
			return handle(call, r, message)
		}
	})
}

var post = inChat(func(call *fake.Call, r request, chat *fake.Chat) fake.Response {
	draft := &fake.Message{Thread: r.Thread, Silent: r.Silent, Tag: r.Metadata, Streaming: r.Stream}
	if r.Stream {
		draft.Native = streamEnd(call.Account.Now().Add(streamLifetime))
	}
	if r.File != "" {
		file, found := call.File(r.File)
		if !found {
			file, found = call.Fetch(r.File)
		}
		if !found {
			return call.Refuse(fileNotFound)
		}
		if fileForms[r.FileKind] == 0 {
			return call.Refuse(badRequest)
		}
		draft.Files, draft.Forms = []fake.File{file}, fileForms[r.FileKind]
	}
	if refusal := r.write(draft); refusal != nil {
		return call.Refuse(refusal)
	}
	if r.Thread != "" && chat.Message(r.Thread) == nil {
		return call.Refuse(messageNotFound)
	}
	// A reply to a message that is gone is posted as an ordinary one.
	if answered := chat.Message(r.ReplyTo); answered != nil && !answered.Deleted {
		if !strings.Contains(answered.Text, r.Quote) {
			return call.Refuse(badQuote)
		}
		draft.ReplyTo, draft.Quote = r.ReplyTo, r.Quote
	}
	return fake.JSON(http.StatusOK, onWire(call.Post(chat, draft)[0]))
})

// write sets what a reader sees of the request's text and buttons.
func (r request) write(m *fake.Message) *fake.Refusal {
	limit := textLimit
	if len(m.Files) > 0 {
		limit = captionLimit
	} else if strings.TrimSpace(r.Text) == "" {
		return emptyMessage
	}
	if utf8.RuneCountInString(r.Text) > limit {
		return tooLong
	}
	m.Text, m.Links = r.Text, nil
	m.Forms &^= fake.FormMarkup | fake.FormCard
	if r.Markdown {
		m.ShowMarkdown(r.Text)
	}
	for _, b := range r.Buttons {
		m.Text += "\n" + b.Label
		m.Forms |= fake.FormCard
		if b.URL != "" {
			m.Links = append(m.Links, b.URL)
		}
	}
	return nil
}

var edit = onOwnMessage(func(call *fake.Call, r request, message *fake.Message) fake.Response {
	if message.Deleted {
		return call.Refuse(messageNotFound)
	}
	return rewrite(call, message, func(m *fake.Message) *fake.Refusal {
		m.Streaming = isOpen(call, m)
		return r.write(m)
	})
})

func rewrite(call *fake.Call, message *fake.Message, change func(*fake.Message) *fake.Refusal) fake.Response {
	changed := *message
	changed.Edited = true
	if refusal := change(&changed); refusal != nil {
		return call.Refuse(refusal)
	}
	call.Edit(message, func(m *fake.Message) { *m = changed })
	return fake.JSON(http.StatusOK, onWire(message))
}

var remove = onOwnMessage(func(call *fake.Call, _ request, message *fake.Message) fake.Response {
	call.Delete(message)
	return fake.JSON(http.StatusOK, struct{}{})
})

var history = inChat(func(call *fake.Call, r request, chat *fake.Chat) fake.Response {
	timeline := chat.Timeline()
	if r.Before != "" {
		end := slices.Index(timeline, chat.Message(r.Before))
		if end < 0 {
			return call.Refuse(messageNotFound)
		}
		timeline = timeline[:end]
	}
	page := struct {
		Messages []wireMessage `json:"messages"`
		More     bool          `json:"more"`
	}{Messages: []wireMessage{}}
	for _, message := range slices.Backward(timeline) {
		if message.Deleted {
			continue
		}
		if page.More = len(page.Messages) == pageLimit; page.More {
			break
		}
		page.Messages = append(page.Messages, onWire(message))
	}
	return fake.JSON(http.StatusOK, page)
})

func upload(call *fake.Call) fake.Response {
	if len(call.Body) == 0 || len(call.Body) > fileLimit {
		return call.Refuse(badRequest)
	}
	id := "file-" + strconv.FormatInt(call.NewSerial(), 10)
	name := call.HTTP.URL.Query().Get("name")
	call.SaveFile(id, fake.File{Name: name, MimeType: call.HTTP.Header.Get("Content-Type"), Data: call.Body})
	return fake.JSON(http.StatusOK, map[string]string{"id": id})
}
