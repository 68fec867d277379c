package telegram

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// content is what a bot put in a message. It is the message's Native.
type content struct {
	formatted
	rich     *richText
	media    *media
	keyboard *keyboard
	editDate int64
}

// show sets what a reader sees of the content.
func (c *content) show(m *fake.Message) {
	m.Native, m.Text, m.Links, m.Files, m.Forms = c, c.text, nil, nil, 0
	for _, s := range c.spans {
		m.Forms |= fake.FormMarkup
		if s.kind == textLink {
			m.Links = append(m.Links, s.argument)
		}
	}
	if c.rich != nil {
		m.Links, m.Forms = slices.Clone(c.rich.links), c.rich.forms
	}
	if c.media != nil {
		m.Files = []fake.File{c.media.file}
		m.Forms |= c.media.form()
	}
	if c.keyboard != nil {
		m.Text = strings.TrimPrefix(m.Text+"\n"+strings.Join(c.keyboard.labels, "\n"), "\n")
		m.Links = append(m.Links, c.keyboard.links...)
		m.Forms |= fake.FormCard
	}
}

// contentReader reads the part of a request that differs between send methods.
type contentReader func(*fake.Call) (*content, *fake.Refusal)

func readText(call *fake.Call) (*content, *fake.Refusal) {
	source := sourceIn(call, "text", "entities")
	if source.text == "" {
		return nil, noText
	}
	text, refusal := source.parse(textLimit, textTooLong)
	if refusal != nil {
		return nil, refusal
	}
	if text.text == "" {
		return nil, blankText
	}
	return &content{formatted: text}, nil
}

func sendOne(read contentReader) chatMethod {
	return func(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
		c, refusal := read(call)
		if refusal != nil {
			return nil, refusal
		}
		if c.keyboard, refusal = readKeyboard(call.Params().Get("reply_markup")); refusal != nil {
			return nil, refusal
		}
		posted, refusal := post(call, chat, c)
		if refusal != nil {
			return nil, refusal
		}
		return onWire(chat, posted[0]), nil
	}
}

// post makes a message of each content, at the place that the request names.
func post(call *fake.Call, chat *fake.Chat, contents ...*content) ([]*fake.Message, *fake.Refusal) {
	params := call.Params()
	place := fake.Message{Silent: isTrue(params.Get("disable_notification"))}
	if topic := params.Get("message_thread_id"); topic != "" && number(topic) != 0 && chat.Kind != fake.Group {
		if first := chat.Visible(topic); first == nil || !first.OpensThread {
			return nil, threadNotFound
		}
		place.Thread = topic
	}
	wanted, refusal := readReply(params, chat)
	if refusal == nil {
		refusal = wanted.attach(&place, chat)
	}
	if refusal != nil {
		return nil, refusal
	}
	drafts := make([]*fake.Message, len(contents))
	for i, c := range contents {
		draft := place
		c.show(&draft)
		drafts[i] = &draft
	}
	posted := call.Post(chat, drafts...)
	for _, c := range contents {
		if c.media != nil {
			c.media.save(call)
		}
	}
	return posted, nil
}

// reply is a request's wish to answer a message.
type reply struct {
	to, quote string
	optional  bool
}

func readReply(params *fake.Params, chat *fake.Chat) (reply, *fake.Refusal) {
	raw, given := params.Lookup("reply_parameters")
	if !given {
		return reply{to: params.Get("reply_to_message_id"), optional: isTrue(params.Get("allow_sending_without_reply"))}, nil
	}
	fields := gjson.Parse(raw)
	switch other := fields.Get("chat_id").String(); {
	case raw == "":
		return reply{}, nil
	case !fake.ValidJSON(raw):
		return reply{}, invalid("can't parse reply parameters JSON object")
	case !fields.IsObject():
		return reply{}, invalid("object expected as reply parameters")
	case len(fields.Map()) > 0 && !fields.Get("message_id").Exists():
		return reply{}, invalid(`can't find field "message_id"`)
	case other != "" && other != chat.ID && other != params.Get("chat_id"):
		return reply{}, fake.Unmodelled
	}
	quote, refusal := sourceOf(fields, "quote", "quote_parse_mode", "quote_entities").parse(quoteLimit, badQuote)
	return reply{fields.Get("message_id").String(), quote.text, fields.Get("allow_sending_without_reply").Bool()}, refusal
}

func (r reply) attach(draft *fake.Message, chat *fake.Chat) *fake.Refusal {
	if r.to == "" || number(r.to) <= 0 {
		return nil
	}
	answered := chat.Visible(r.to)
	switch {
	case answered == nil && r.optional:
		return nil
	case answered == nil:
		return replyNotFound
	case !strings.Contains(answered.Text, r.quote):
		return badQuote
	}
	// With no topic named, a reply follows its target. To answer a topic's first
	// message is only to post in that topic.
	if draft.Thread == "" {
		draft.Thread = answered.Thread
		if answered.OpensThread && chat.Kind != fake.Group {
			draft.Thread = answered.ID
		}
	}
	if answered.ID != draft.Thread {
		draft.ReplyTo, draft.Quote = answered.ID, r.quote
	}
	return nil
}

func quotePosition(text, quote string) int {
	return utf16Length(text[:max(strings.Index(text, quote), 0)])
}

func longerThan(text string, codePoints int) bool {
	return len(text) > codePoints && utf8.RuneCountInString(text) > codePoints
}
