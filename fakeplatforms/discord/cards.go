package discord

import (
	"cmp"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	embedLimit      = 10
	embedTextLimit  = 6000
	embedFieldLimit = 25
	rowLimit        = 5
	labelLimit      = 80
	customIDLimit   = 100
	buttonURLLimit  = 512
	displayLimit    = 4000
)

// The types of component that hold text, and the style of a button that opens a URL.
const (
	actionRow   = 1
	button      = 2
	textDisplay = 10
	linkStyle   = 5
)

var buttonURL = regexp.MustCompile(`^(https?|discord)://\S+$`)

// embedText is one of an embed's texts.
type embedText struct {
	path       string
	limit      int
	isMarkdown bool
}

func textsOf(embed gjson.Result) []embedText {
	texts := []embedText{{"author.name", 256, false}, {"title", 256, true}, {"description", 4096, true}}
	for i := range embed.Get("fields").Array() {
		texts = append(texts, embedText{fmt.Sprintf("fields.%d.name", i), 256, true}, embedText{fmt.Sprintf("fields.%d.value", i), 1024, true})
	}
	return append(texts, embedText{"footer.text", 2048, false})
}

func (v *view) embeds(embeds []gjson.Result) *fake.Refusal {
	if len(embeds) > embedLimit {
		return overLimit("embeds", embedLimit)
	}
	// A mention in an embed notifies nobody.
	defer func(named mentions) { v.named = named }(v.named)
	total := 0
	for i, embed := range embeds {
		v.forms |= fake.FormCard
		path, before := fmt.Sprintf("embeds.%d.", i), total
		if len(embed.Get("fields").Array()) > embedFieldLimit {
			return overLimit(path+"fields", embedFieldLimit)
		}
		for _, part := range textsOf(embed) {
			text := embed.Get(part.path).String()
			if refusal := checkLength(path+part.path, text, part.limit); refusal != nil {
				return refusal
			}
			if total += utf8.RuneCountInString(text); total > embedTextLimit {
				return formError("embeds", "MAX_EMBED_SIZE_EXCEEDED", "Embed size exceeds maximum size of 6000")
			}
			if v.endLine(); part.isMarkdown {
				v.markdown(text)
			} else {
				v.shown.WriteString(text)
			}
		}
		links := len(v.links)
		for _, address := range embed.Get("[url,image.url,thumbnail.url]").Array() {
			v.links = append(v.links, address.String())
		}
		if total == before && len(v.links) == links {
			return required(path + "description")
		}
	}
	return nil
}

// components takes only rows, unless the message has the flag for the newer layout.
func (v *view) components(components []gjson.Result, anyLayout bool) *fake.Refusal {
	if !anyLayout && len(components) > rowLimit {
		return overLimit("components", rowLimit)
	}
	customIDs := map[string]bool{}
	for i, component := range components {
		v.forms |= fake.FormCard
		path := fmt.Sprint("components.", i)
		if !anyLayout && component.Get("type").Int() != actionRow {
			return formError(path, "UNION_TYPE_CHOICES", `Value of field "type" must be one of (1,).`)
		}
		if refusal := v.component(path, component, customIDs); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (v *view) component(path string, component gjson.Result, customIDs map[string]bool) (refusal *fake.Refusal) {
	if id := component.Get("custom_id").String(); id != "" {
		if customIDs[id] {
			return formError(path+".custom_id", "COMPONENT_CUSTOM_ID_DUPLICATED", "Component custom id cannot be duplicated")
		}
		customIDs[id], refusal = true, checkLength(path+".custom_id", id, customIDLimit)
	}
	children := component.Get("components").Array()
	switch v.endLine(); component.Get("type").Int() {
	case actionRow:
		if len(children) == 0 || len(children) > rowLimit {
			return formError(path+".components", "BASE_TYPE_BAD_LENGTH", "Must be between 1 and 5 in length.")
		}
	case button:
		return cmp.Or(refusal, v.button(path, component))
	case textDisplay:
		text := component.Get("content").String()
		if refusal := checkLength(path+".content", text, displayLimit); refusal != nil {
			return refusal
		}
		v.markdown(text)
	default:
		v.shown.WriteString(component.Get("placeholder").String())
	}
	for i, child := range children {
		refusal = cmp.Or(refusal, v.component(fmt.Sprint(path, ".components.", i), child, customIDs))
	}
	if accessory := component.Get("accessory"); accessory.IsObject() {
		refusal = cmp.Or(refusal, v.component(path+".accessory", accessory, customIDs))
	}
	return refusal
}

func (v *view) button(path string, b gjson.Result) *fake.Refusal {
	label, url, id := b.Get("label").String(), b.Get("url").String(), b.Get("custom_id").String()
	switch style := b.Get("style").Int(); {
	case style == 0:
		return required(path + ".style")
	case label == "" && !b.Get("emoji").IsObject():
		return required(path + ".label")
	case url != "" && id != "":
		return formError(path+".custom_id", "COMPONENT_CUSTOM_ID_URL_MUTUALLY_EXCLUSIVE", "A custom id and url cannot both be specified")
	case style == linkStyle && !buttonURL.MatchString(url):
		return formError(path+".url", "URL_TYPE_INVALID_URL", "Not a well formed URL.")
	case style == linkStyle:
		v.links = append(v.links, url)
	case id == "":
		return required(path + ".custom_id")
	}
	v.shown.WriteString(label)
	return cmp.Or(checkLength(path+".label", label, labelLimit), checkLength(path+".url", url, buttonURLLimit))
}
