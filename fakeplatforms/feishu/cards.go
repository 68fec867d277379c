package feishu

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// showCard reads a card, or the card entity that the content names. An entity can be sent once.
func (c content) showCard(call *fake.Call, m *fake.Message, body gjson.Result) *fake.Refusal {
	switch body.Get("type").Str {
	case "template":
		return fake.Unmodelled
	case "card":
		c.card = body.Get("data.card_id").Str
		entity, _ := call.File(c.card)
		c.source, body = string(entity.Data), gjson.ParseBytes(entity.Data)
		if entity.Native != call.Account.UserID || messageOfCard(call, c.card) != nil && !call.Repeated() {
			return badCard
		} else if body.Get("config.streaming_mode").Bool() {
			c.streamEnd = call.Account.Now().Add(streamLifetime)
		}
	}
	if !body.Get("elements").IsArray() && !body.Get("body.elements").IsArray() {
		return badCard
	}
	var lines []string
	for _, section := range []string{"header", "elements", "body"} {
		walk(body.Get(section), func(element gjson.Result) { lines = append(lines, showCardElement(m, element)...) })
	}
	m.Text, m.Streaming, m.Native = strings.Join(lines, "\n"), !c.streamEnd.IsZero(), c
	return nil
}

// showCardElement counts a card as one only if it has a button. With text alone it reads as a text.
func showCardElement(m *fake.Message, element gjson.Result) []string {
	for _, field := range []string{"url", "default_url"} {
		if url := element.Get(field).Str; url != "" {
			m.Links = append(m.Links, url)
		}
	}
	switch text := element.Get("content").Str; element.Get("tag").Str {
	case "plain_text":
		return []string{text}
	case "markdown", "lark_md":
		return []string{showMarkdown(m, text)}
	case "button":
		m.Forms |= fake.FormCard
	}
	return nil
}

// walk visits each object in order, but for the values that buttons send back.
func walk(node gjson.Result, visit func(gjson.Result)) {
	if node.IsObject() {
		visit(node)
	} else if !node.IsArray() {
		return
	}
	node.ForEach(func(key, child gjson.Result) bool {
		if key.Str != "value" {
			walk(child, visit)
		}
		return true
	})
}

func createCard(call *fake.Call) fake.Response {
	data := call.Params().Get("data")
	if call.Params().Get("type") != "card_json" {
		return call.NotModelled()
	} else if !fake.ValidJSON(data) || gjson.Get(data, "schema").Str != "2.0" || len(data) > richBytes {
		return call.Refuse(badCard)
	}
	id := strconv.FormatInt(7_350_000_000_000_000_000+call.NewSerial(), 10)
	call.SaveFile(id, fake.File{Data: []byte(data), Native: call.Account.UserID})
	return answer(fake.Object{"card_id": id})
}

func messageOfCard(call *fake.Call, id string) *fake.Message {
	for _, chat := range call.Chats() {
		if i := slices.IndexFunc(chat.Timeline(), func(m *fake.Message) bool { c, _ := m.Native.(content); return c.card == id }); i >= 0 {
			return chat.Timeline()[i]
		}
	}
	return nil
}

// onCard changes a card entity that has been sent. The sequence must rise across all its changes.
func onCard(change func(*fake.Call, *content) *fake.Refusal) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		id, params := call.HTTP.PathValue("card"), call.Params()
		m := messageOfCard(call, id)
		if entity, _ := call.File(id); entity.Native != call.Account.UserID {
			return call.Refuse(badRequest)
		} else if m == nil {
			return call.NotModelled()
		}
		call.Chat(m.Chat)
		if key := params.Get("uuid"); key != "" {
			call.UseKey(key, id, keyWindow)
		}
		c, sequence := contentOf(m), gjson.Parse(params.Get("sequence")).Int()
		var refusal *fake.Refusal
		switch {
		case m.Deleted:
			refusal = recalled
		case call.Repeated():
		case sequence <= c.sequence:
			refusal = outOfOrder
		default:
			c.sequence = sequence
			if refusal = change(call, &c); refusal == nil {
				refusal = c.replace(call, m)
			}
		}
		if refusal != nil {
			return call.Refuse(refusal)
		}
		return answer(fake.Object{})
	}
}

// streamContent takes the element's whole text.
func streamContent(call *fake.Call, c *content) *fake.Refusal {
	if c.streamEnd.IsZero() {
		return streamClosed
	} else if call.Account.Now().After(c.streamEnd) {
		return streamOver
	}
	var old gjson.Result
	walk(gjson.Parse(c.source), func(element gjson.Result) {
		if element.Get("element_id").Str == call.HTTP.PathValue("element") {
			old = element.Get("content")
		}
	})
	text := call.Params().Get("content")
	if !old.Exists() || text == "" {
		return badRequest
	}
	c.source = c.source[:old.Index] + string(fake.Encode(text)) + c.source[old.Index+len(old.Raw):]
	return nil
}

func setSettings(call *fake.Call, c *content) *fake.Refusal {
	settings := call.Params().Get("settings")
	switch streaming := gjson.Get(settings, "config.streaming_mode"); {
	case !fake.ValidJSON(settings):
		return badRequest
	case streaming.Bool():
		c.streamEnd = call.Account.Now().Add(streamLifetime)
	case streaming.Exists():
		c.streamEnd = time.Time{}
	}
	return nil
}
