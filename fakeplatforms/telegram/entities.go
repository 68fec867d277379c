package telegram

import (
	"cmp"
	"regexp"
	"slices"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// argumentFields has each type of entity that a bot can set, with the path of its argument.
var argumentFields = map[string]string{
	"bold": "", "italic": "", "underline": "", "strikethrough": "", "spoiler": "", "code": "",
	"blockquote": "", "expandable_blockquote": "", "date_time": "",
	pre: "language", textLink: "url", textMention: "user.id", customEmoji: "custom_emoji_id",
}

// detectedTypes are found by the server itself, which ignores them in a request.
var detectedTypes = []string{"mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number", "bank_card_number"}

// applyEntities reads a JSON list of entities. The server ignores anything else.
func applyEntities(text, entities string) (formatted, *fake.Refusal) {
	result := formatted{text: text}
	list := gjson.Parse(entities)
	if !list.IsArray() {
		return result, nil
	}
	offsets := byteOffsets(text)
	for _, entity := range list.Array() {
		s := span{kind: entity.Get("type").String()}
		field, settable := argumentFields[s.kind]
		if slices.Contains(detectedTypes, s.kind) {
			continue
		} else if !settable {
			return result, invalid("can't parse MessageEntity: Unsupported type specified")
		}
		if field != "" {
			s.argument = entity.Get(field).String()
		}
		if s.kind == textLink && !isLink(s.argument) {
			return result, invalid("entity URL '%s' is invalid: Wrong HTTP URL", s.argument)
		}
		if refusal := s.locate(entity, offsets); refusal != nil {
			return result, refusal
		}
		result.spans = append(result.spans, s)
	}
	return result, nil
}

func (s *span) locate(entity gjson.Result, offsets []int) *fake.Refusal {
	for _, field := range []string{"offset", "length"} {
		if value := entity.Get(field); !value.Exists() {
			return invalid("can't parse MessageEntity: Can't find field %q", field)
		} else if value.Int() < 0 || value.Int() > 1_000_000 {
			return invalid("receive an entity with incorrect %s %d", field, value.Int())
		}
	}
	start := int(entity.Get("offset").Int())
	end := start + int(entity.Get("length").Int())
	switch {
	case start == end:
	case start >= len(offsets):
		return invalid("entity begins after the end of the text at UTF-16 offset %d", start)
	case end >= len(offsets):
		return invalid("entity beginning at UTF-16 offset %d ends after the end of the text at UTF-16 offset %d", start, end)
	case offsets[start] < 0:
		return invalid("entity begins in a middle of a UTF-16 symbol at byte offset %d", offsets[start+1])
	case offsets[end] < 0:
		return invalid("entity beginning at UTF-16 offset %d ends in a middle of a UTF-16 symbol at byte offset %d", start, offsets[end+1])
	default:
		s.start, s.end = offsets[start], offsets[end]
	}
	return nil
}

// byteOffsets maps each UTF-16 offset of text to bytes, or to -1 inside a surrogate pair.
func byteOffsets(text string) []int {
	var offsets []int
	for i, r := range text {
		offsets = append(offsets, i)
		if utf16.RuneLen(r) == 2 {
			offsets = append(offsets, -1)
		}
	}
	return append(offsets, len(text))
}

// utf16Offsets is the reverse of byteOffsets, for each byte that starts a character.
func utf16Offsets(text string) []int {
	offsets := make([]int, len(text)+1)
	for units, at := range byteOffsets(text) {
		if at >= 0 {
			offsets[at] = units
		}
	}
	return offsets
}

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

func (f formatted) entities() (entities []wireEntity) {
	if len(f.spans) == 0 {
		return nil
	}
	offsets := utf16Offsets(f.text)
	for _, s := range f.spans {
		entity := wireEntity{Type: s.kind, Offset: offsets[s.start], Length: offsets[s.end] - offsets[s.start]}
		switch s.kind {
		case textLink:
			entity.URL = s.argument
		case pre:
			entity.Language = s.argument
		case customEmoji:
			entity.EmojiID = s.argument
		case textMention:
			entity.User = new(userOnWire(s.argument, false))
		}
		entities = append(entities, entity)
	}
	slices.SortStableFunc(entities, byPlace)
	return entities
}

func byPlace(a, b wireEntity) int { return cmp.Or(a.Offset-b.Offset, b.Length-a.Length) }

// addressing captures a mention or a command: the detected entities that address a bot.
var addressing = regexp.MustCompile(`(?:^|[^\pL\pN_/<>])(@\w{4,32}|/\w{1,64}(?:@\w{4,32})?)\b`)

// withDetected adds the mentions and commands of a text, outside its code and links.
func withDetected(entities []wireEntity, text string) []wireEntity {
	for _, match := range addressing.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		found := wireEntity{Type: "mention", Offset: utf16Length(text[:start]), Length: end - start}
		if text[start] == '/' {
			found.Type = "bot_command"
		}
		if !slices.ContainsFunc(entities, func(e wireEntity) bool {
			return (e.Type == "code" || e.Type == pre || e.Type == textLink) &&
				e.Offset < found.Offset+found.Length && found.Offset < e.Offset+e.Length
		}) {
			entities = append(entities, found)
		}
	}
	slices.SortStableFunc(entities, byPlace)
	return entities
}
