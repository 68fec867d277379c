package slack

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// addUnchecked shows the text anywhere in a block or an element whose limits are
// not modelled.
func (v *view) addUnchecked(value gjson.Result) {
	switch kind := value.Get("type").String(); kind {
	case "plain_text", "raw_text":
		v.addLine(entities.Replace(value.Get("text").String()))
	case "mrkdwn":
		v.addMrkdwn(value.Get("text").String(), style{})
	case "rich_text_section", "rich_text_quote", "rich_text_preformatted":
		var line strings.Builder
		for _, element := range value.Get("elements").Array() {
			line.WriteString(v.richElement(element))
		}
		v.addLine(line.String())
		if kind != "rich_text_section" {
			v.message.Forms |= fake.FormMarkup
		}
	default:
		v.addLink(value.Get("url").String())
		value.ForEach(func(name, child gjson.Result) bool {
			if child.Type == gjson.JSON && name.Str != "confirm" {
				v.addUnchecked(child)
			}
			return true
		})
	}
}

func (v *view) richElement(element gjson.Result) string {
	field := func(name string) string { return element.Get(name).String() }
	for _, isOn := range element.Get("style").Map() {
		if isOn.Bool() {
			v.message.Forms |= fake.FormMarkup
		}
	}
	switch field("type") {
	case "link":
		v.addLink(field("url"))
		if field("text") != "" {
			v.message.Forms |= fake.FormMarkup
		}
		return cmp.Or(field("text"), field("url"))
	case "broadcast", "usergroup":
		v.message.MassMention = true
		return "@" + field("range") + field("usergroup_id")
	case "user":
		return "@" + field("user_id")
	case "channel":
		return "#" + field("channel_id")
	case "emoji":
		return ":" + field("name") + ":"
	default:
		return cmp.Or(field("text"), field("fallback"))
	}
}
