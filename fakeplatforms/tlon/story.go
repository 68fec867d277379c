package tlon

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// term is what Urbit takes for a code block's language.
var term = regexp.MustCompile(`^([a-z][a-z0-9-]*)?$`)

// reader turns a story, which is a tree and not markup, into what the human sees.
type reader struct {
	call    *fake.Call
	m       *fake.Message
	text    strings.Builder
	refusal *fake.Refusal
}

func show(call *fake.Call, m *fake.Message, memo gjson.Result) *fake.Refusal {
	r := &reader{call: call, m: m}
	r.expect(memo.Get("sent").Type == gjson.Number && memo.Get("author").Exists() && memo.Get("content").IsArray())
	for _, verse := range memo.Get("content").Array() {
		if r.endLine(); verse.Get("block").Exists() {
			r.block(verse.Get("block"))
		} else {
			r.inlines(verse.Get("inline"))
		}
	}
	if r.text.Len() > sizeLimit {
		return tooLarge
	}
	m.Text, m.Native = strings.TrimSuffix(r.text.String(), "\n"), memo
	return r.refusal
}

func (r *reader) expect(holds bool) {
	if !holds && r.refusal == nil {
		r.refusal = badShape
	}
}

func (r *reader) endLine() {
	if r.text.Len() > 0 && !strings.HasSuffix(r.text.String(), "\n") {
		r.text.WriteByte('\n')
	}
}

func (r *reader) write(text gjson.Result) {
	r.expect(text.Type == gjson.String)
	r.text.WriteString(text.Str)
}

// choice opens an object whose one key says what it is.
func (r *reader) choice(object gjson.Result) (kind string, value gjson.Result) {
	fields := object.Map()
	r.expect(len(fields) == 1)
	for kind, value = range fields {
		break
	}
	return kind, value
}

func (r *reader) inlines(list gjson.Result) {
	r.expect(list.IsArray())
	for _, inline := range list.Array() {
		if inline.Type == gjson.String {
			r.write(inline)
		} else {
			r.inline(r.choice(inline))
		}
	}
}

func (r *reader) inline(kind string, value gjson.Result) {
	switch kind {
	case "break":
		r.text.WriteByte('\n')
	case "ship", "tag":
		r.write(value)
	case "sect":
		r.m.MassMention = true
		r.text.WriteString("@all")
	case "bold", "italics", "strike", "blockquote":
		r.m.Forms |= fake.FormMarkup
		r.inlines(value)
	case "inline-code", "code":
		r.m.Forms |= fake.FormMarkup
		r.write(value)
	case "task":
		r.inlines(value.Get("content"))
	case "link":
		r.write(value.Get("content"))
		if r.m.Links = append(r.m.Links, value.Get("href").Str); value.Get("href").Str != value.Get("content").Str {
			r.m.Forms |= fake.FormMarkup
		}
	default:
		r.expect(false)
	}
}

func (r *reader) block(block gjson.Result) {
	switch kind, value := r.choice(block); kind {
	case "rule", "cite":
	case "link":
		r.m.Links = append(r.m.Links, value.Get("url").Str)
	case "header":
		r.inline("bold", value.Get("content"))
	case "code":
		r.expect(value.Get("lang").Type == gjson.String && term.MatchString(value.Get("lang").Str))
		r.inline("code", value.Get("code"))
	case "listing":
		r.listing(value)
	case "image":
		r.expect(value.Get("height").Type == gjson.Number && value.Get("width").Type == gjson.Number && value.Get("alt").Type == gjson.String)
		r.attach(value.Get("src").Str, fake.FormImage)
	case "file":
		r.attach(value.Get("src").Str, fake.FormFile)
	default:
		r.expect(false)
	}
}

func (r *reader) listing(listing gjson.Result) {
	r.endLine()
	kind, value := r.choice(listing)
	if kind == "item" {
		r.inlines(value)
		return
	}
	r.inlines(value.Get("contents"))
	for _, item := range value.Get("items").Array() {
		r.listing(item)
	}
}

// attach shows a file, which the human's app fetches. One that is not there shows nothing.
func (r *reader) attach(address string, form fake.Form) {
	if file, found := r.call.Fetch(address); found {
		r.m.Files, r.m.Forms = append(r.m.Files, file), r.m.Forms|form
	}
}
