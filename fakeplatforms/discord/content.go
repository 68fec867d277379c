package discord

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// The flags of a message.
const (
	suppressEmbeds        = 1 << 2
	suppressNotifications = 1 << 12
	voiceMessage          = 1 << 13
	componentsV2          = 1 << 15

	creationFlags = suppressEmbeds | suppressNotifications | voiceMessage | componentsV2
)

// content is a message as it was sent. Once a message has it, it does not change.
type content struct {
	text               string
	embeds, components []gjson.Result
	attachments        []attachment
	flags              int64
	nonce              json.RawMessage
	editedAt           time.Time
	pings              mentions
}

// mentions is whom a message names, or whom it notifies.
type mentions struct {
	everyone     bool
	users, roles []string
}

// contentOf also words a message that came by no request.
func contentOf(m *fake.Message) *content {
	if c, sent := m.Native.(*content); sent {
		return c
	}
	var named strings.Builder
	for _, id := range m.Mentions {
		named.WriteString("<@" + id + "> ")
	}
	c := &content{text: named.String() + m.Text, pings: mentions{users: m.Mentions}}
	for _, file := range m.Files {
		c.attachments = append(c.attachments, attachmentOf(file, file.ID, file.URL))
	}
	if m.Edited {
		c.editedAt = m.SentAt
	}
	return c
}

// fill takes the fields that a request gives, and sets what a reader sees of the message.
func (c *content) fill(r *request, in channel, m *fake.Message) *fake.Refusal {
	if r.field("poll").IsObject() || len(r.field("sticker_ids").Array()) > 0 {
		return fake.Unmodelled
	}
	if text := r.field("content"); text.IsObject() || text.IsArray() {
		return formError("content", "STRING_TYPE_CONVERT", "Could not interpret the value as string.")
	} else if text.Exists() {
		c.text = strings.TrimSpace(text.String())
	}
	if embeds := r.field("embeds"); embeds.Exists() {
		c.embeds = embeds.Array()
	}
	if components := r.field("components"); components.Exists() {
		c.components = components.Array()
	}
	if refusal := cmp.Or(checkLength("content", c.text, textLimit), c.attach(r, in)); refusal != nil {
		return refusal
	}
	var v view
	v.markdown(c.text)
	if refusal := cmp.Or(v.embeds(c.embeds), v.components(c.components, c.flags&componentsV2 != 0), c.checkWhole()); refusal != nil {
		return refusal
	}
	var refusal *fake.Refusal
	if c.pings, refusal = v.named.allowedBy(r.field("allowed_mentions")); refusal != nil {
		return refusal
	}
	c.pings.everyone = c.pings.everyone && in.inGuild()

	m.Native, m.Text, m.Links, m.Forms, m.Files = c, strings.TrimSpace(v.shown.String()), v.links, v.forms, nil
	m.MassMention = c.pings.everyone || in.inGuild() && len(c.pings.roles) > 0
	for _, a := range c.attachments {
		m.Files, m.Forms = append(m.Files, a.file), m.Forms|a.form(c.flags)
	}
	return nil
}

// checkWhole looks at how the parts of a message go together.
func (c *content) checkWhole() *fake.Refusal {
	bare := c.text == "" && len(c.embeds) == 0
	switch {
	case c.flags&componentsV2 != 0 && !bare:
		return formError("content", "MESSAGE_CANNOT_USE_LEGACY_FIELDS_WITH_COMPONENTS_V2", "The field cannot be used with IS_COMPONENTS_V2")
	case c.flags&voiceMessage != 0 && (!bare || len(c.components) > 0):
		return voiceWithContent
	case c.flags&voiceMessage != 0:
		return checkVoice(c.attachments)
	case bare && len(c.components)+len(c.attachments) == 0:
		return emptyMessage
	default:
		return nil
	}
}

// allowedBy keeps the mentions that notify. With no allowed_mentions, all do.
func (named mentions) allowedBy(allowed gjson.Result) (mentions, *fake.Refusal) {
	if !allowed.IsObject() {
		return named, nil
	}
	lists := func(list, value string) bool {
		return slices.ContainsFunc(allowed.Get(list).Array(), func(item gjson.Result) bool { return item.String() == value })
	}
	for kind, ids := range map[string]*[]string{"users": &named.users, "roles": &named.roles} {
		if !lists("parse", kind) {
			*ids = slices.DeleteFunc(*ids, func(id string) bool { return !lists(kind, id) })
		} else if len(allowed.Get(kind).Array()) > 0 {
			return mentions{}, formError("allowed_mentions", "MESSAGE_ALLOWED_MENTIONS_PARSE_EXCLUSIVE", "A type in parse cannot also have a list of ids.")
		}
	}
	named.everyone = named.everyone && lists("parse", "everyone")
	return named, nil
}
