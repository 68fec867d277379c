package slack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	blockLimit   = 50
	idLimit      = 255
	headerLimit  = 150
	sectionLimit = 3000
	fieldLimit   = 2000
	labelLimit   = 75
	valueLimit   = 2000
	urlLimit     = 3000
	altTextLimit = 2000
)

// uncheckedBlocks are real, and show their text, but their limits are not modelled.
var uncheckedBlocks = strings.Fields(`alert auth_provider call card carousel container context_actions data_table
	data_visualization file input layout plan table task_card video`)

// node is a part of the blocks, with the JSON pointer by which errors name it.
type node struct {
	gjson.Result
	pointer string
}

func (n node) child(name string) node { return node{n.Get(name), n.pointer + "/" + name} }

func (n node) kind() string { return n.Get("type").String() }

func (n node) given() bool { return n.Type != gjson.Null }

func (v *view) reject(n node, format string, args ...any) {
	v.refuse(explained("invalid_blocks", fmt.Sprintf(format, args...)+" [json-pointer:"+n.pointer+"]"))
}

// checkedString is a string that must have from 1 to limit characters.
func (v *view) checkedString(n node, limit int) string {
	switch {
	case n.Type != gjson.String:
		v.reject(n, "must provide a string")
	case n.Str == "":
		v.reject(n, "must be more than 0 characters")
	case length(n.Str) > limit:
		v.reject(n, "must be less than %d characters", limit+1)
	}
	return n.Str
}

func (v *view) optionalString(n node, limit int) string {
	if n.String() == "" {
		return ""
	}
	return v.checkedString(n, limit)
}

// checkedItems is an array that must have from 1 to limit items, no two with the same id.
func (v *view) checkedItems(n node, limit int, idField string) (items []node) {
	var ids []string
	for i, value := range n.Array() {
		item := node{value, fmt.Sprint(n.pointer, "/", i)}
		id := v.optionalString(item.child(idField), idLimit)
		if id != "" && slices.Contains(ids, id) {
			v.reject(item.child(idField), "`%s` %q already exists", idField, id)
		}
		if i == limit {
			v.reject(n, "no more than %d items allowed", limit)
			break
		}
		items, ids = append(items, item), append(ids, id)
	}
	if !n.IsArray() || len(items) == 0 {
		v.reject(n, "must provide at least 1 items")
	}
	return items
}

func (v *view) addBlocks(blocks gjson.Result) {
	v.message.Forms |= fake.FormCard
	for _, block := range v.checkedItems(node{blocks, "/blocks"}, blockLimit, "block_id") {
		v.addBlock(block)
	}
}

func (v *view) addBlock(block node) {
	switch block.kind() {
	case "divider":
	case "header":
		v.addPlainText(block.child("text"), headerLimit)
	case "section":
		v.addSection(block)
	case "context":
		for _, element := range v.checkedItems(block.child("elements"), 10, "action_id") {
			if element.kind() == "image" {
				v.addElement(element)
			} else {
				v.addText(element, sectionLimit)
			}
		}
	case "actions":
		for _, element := range v.checkedItems(block.child("elements"), 25, "action_id") {
			v.addElement(element)
		}
	case "image":
		if title := block.child("title"); title.given() {
			v.addPlainText(title, altTextLimit)
		}
		if !v.addImage(block) {
			v.reject(block.child("image_url"), "downloading image failed")
		}
	case "markdown":
		text := block.Get("text").String()
		if v.markdownLength += length(text); v.markdownLength > markdownLimit {
			v.refuse(blocksTooLong)
		}
		v.addMarkdown(v.checkedString(block.child("text"), markdownLimit))
	case "rich_text":
		v.addUnchecked(block.Result)
	default:
		if !slices.Contains(uncheckedBlocks, block.kind()) {
			v.reject(block.child("type"), "unsupported type: %s", block.kind())
		}
		v.addUnchecked(block.Result)
	}
}

func (v *view) addSection(section node) {
	text, fields := section.child("text"), section.child("fields")
	hasFields := len(fields.Array()) > 0
	if text.given() || !hasFields {
		v.addText(text, sectionLimit)
	}
	if hasFields {
		for _, field := range v.checkedItems(fields, 10, "action_id") {
			v.addText(field, fieldLimit)
		}
	}
	if accessory := section.child("accessory"); accessory.given() {
		v.addElement(accessory)
	}
}

func (v *view) addText(text node, limit int) {
	if text.kind() != "mrkdwn" {
		v.addPlainText(text, limit)
		return
	}
	if emoji := text.child("emoji"); emoji.given() {
		v.reject(text, "invalid additional property: emoji")
	}
	v.addMrkdwn(v.checkedString(text.child("text"), limit), style{linkNames: !text.Get("verbatim").Bool()})
}

func (v *view) addPlainText(text node, limit int) {
	if !text.IsObject() {
		v.reject(text, "must provide an object")
	} else if text.kind() != "plain_text" {
		v.reject(text.child("type"), "must be a valid enum value")
	}
	v.addLine(entities.Replace(v.checkedString(text.child("text"), limit)))
}

func (v *view) addElement(element node) {
	switch element.kind() {
	case "button":
		v.addPlainText(element.child("text"), labelLimit)
		v.addLink(v.optionalString(element.child("url"), urlLimit))
		v.optionalString(element.child("value"), valueLimit)
		if look := element.child("style"); !slices.Contains([]string{"", "default", "primary", "danger"}, look.String()) {
			v.reject(look, "must be a valid enum value")
		}
	case "image":
		v.addImage(element)
	case "":
		v.reject(element, "missing required field: type")
	default:
		v.addUnchecked(element.Result)
	}
}

// addImage reports whether the picture was found.
func (v *view) addImage(image node) bool {
	if alt := image.child("alt_text"); !alt.given() {
		v.reject(image, "missing required field: alt_text")
	}
	v.optionalString(image.child("alt_text"), altTextLimit)
	reference := image.Get("slack_file")
	if !reference.IsObject() {
		return v.addPicture(v.checkedString(image.child("image_url"), urlLimit))
	}
	u := findUpload(v.call, reference.Get("id").String()+fileIDIn(reference.Get("url").String()))
	if u == nil || !u.completed {
		return false
	}
	v.addFile(u.file())
	return true
}
