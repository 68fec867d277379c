package telegram

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// keyboard is the buttons that come with a message.
type keyboard struct {
	labels, links []string
	// inline is the markup to echo. A reply keyboard is not echoed.
	inline json.RawMessage
}

var otherButtonActions = []string{
	"callback_game", "pay", "switch_inline_query", "switch_inline_query_chosen_chat",
	"switch_inline_query_current_chat", "login_url", "web_app", "copy_text", "disabled",
}

// readKeyboard gives nil for markup that shows no button.
func readKeyboard(raw string) (*keyboard, *fake.Refusal) {
	if raw == "" {
		return nil, nil
	}
	markup := gjson.Parse(raw)
	if !fake.ValidJSON(raw) {
		return nil, invalid("can't parse reply keyboard markup JSON object")
	}
	if !markup.IsObject() {
		return nil, invalid("object expected as reply markup")
	}
	k := &keyboard{}
	rows, add := markup.Get("keyboard"), k.addReplyButton
	if inline := markup.Get("inline_keyboard"); inline.Exists() {
		if !inline.IsArray() {
			return nil, invalid(`field "inline_keyboard" must be of type Array`)
		}
		rows, add, k.inline = inline, k.addInlineButton, json.RawMessage(markup.Get("@ugly").Raw)
	}
	for _, row := range rows.Array() {
		if !row.IsArray() {
			return nil, invalid(`field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays`)
		}
		for _, button := range row.Array() {
			if refusal := add(button); refusal != nil {
				return nil, refusal
			}
		}
	}
	if len(k.labels) == 0 {
		return nil, nil
	}
	return k, nil
}

func (k *keyboard) addReplyButton(button gjson.Result) *fake.Refusal {
	if button.IsObject() {
		button = button.Get("text")
	}
	k.labels = append(k.labels, button.String())
	return nil
}

func (k *keyboard) addInlineButton(button gjson.Result) *fake.Refusal {
	label, link, data := button.Get("text"), button.Get("url").String(), button.Get("callback_data").String()
	has := func(field string) bool { return button.Get(field).Exists() }
	switch {
	case !label.Exists():
		return invalid(`can't parse inline keyboard button: Can't find field "text"`)
	case link != "" && !isLink(link):
		return invalid("inline keyboard button URL '%s' is invalid: Wrong HTTP URL", link)
	case link != "":
		k.links = append(k.links, link)
	case len(data) > callbackByteLimit:
		return invalid("BUTTON_DATA_INVALID")
	case data == "" && !slices.ContainsFunc(otherButtonActions, has):
		return invalid("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
	}
	k.labels = append(k.labels, label.String())
	return nil
}
