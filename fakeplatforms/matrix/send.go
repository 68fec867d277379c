package matrix

import (
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	typeLimit          = 255
	annotationKeyLimit = 500
)

// submission is an event on its way in. Its body is parsed once, during routing,
// since the body says whether a send is a post or an edit.
type submission struct {
	event
	fields  fields
	refusal *fake.Refusal
}

func submitted(r request, kind string) *submission {
	s := &submission{event: event{kind: kind, content: r.Body, txnID: r.path["txn"]}}
	s.fields, s.refusal = parseObject(r.Body)
	s.relation = relationIn(s.fields)
	return s
}

func send(r request) fake.Endpoint {
	s := submitted(r, r.path["type"])
	switch {
	case s.kind == encryptedType:
		return fake.Endpoint{Name: "send-encrypted", Effect: fake.Post}
	case s.kind == redactionType:
		s.redacts = s.fields["redacts"].Str
		return r.endpoint("redact", fake.Delete, s.submit)
	case s.kind != messageType:
		return r.endpoint("send-event", fake.Other, s.submit)
	case s.relation.kind == editRelation:
		return r.endpoint("edit", fake.Edit, s.submit)
	default:
		return r.endpoint("send", fake.Post, s.submit)
	}
}

func redact(r request) fake.Endpoint {
	s := submitted(r, redactionType)
	s.redacts = r.path["event"]
	if inBody, given := s.fields["redacts"]; given && inBody.Str != s.redacts {
		s.refusal = badParameter("Cannot provide a redacts value incoherent with the event_id of the URL parameter")
	}
	return r.endpoint("redact", fake.Delete, s.submit)
}

func (s *submission) submit(r request) fake.Response {
	room := r.Chat(r.path["room"])
	if _, keyed := r.path["txn"]; keyed {
		// An account has one device. The event type is no part of the scope, so
		// an edit or a redaction under the key of a send is swallowed.
		r.UseKey(s.txnID, r.path["room"], keyWindow)
	}
	// A repeat gets the first answer, whatever its body is.
	if refusal := s.check(r, room); refusal != nil && !r.Repeated() {
		return r.Refuse(refusal)
	}

	parent := room.Message(s.relation.parent)
	s.replaces = s.mayReplace(parent, r.Account.UserID)
	draft := &fake.Message{Hidden: true}
	if s.kind == messageType && s.relation.kind != editRelation {
		draft = newMessage(r.Call, s.fields)
	}
	draft.Native = s.event
	posted := r.Post(room, draft)[0]

	if redacted := room.Message(s.redacts); redacted != nil {
		r.Delete(redacted)
		if undone := eventOf(redacted); undone.replaces {
			showLatestVersion(r.Call, room, room.Message(undone.relation.parent))
		}
	} else if s.replaces && !parent.Deleted {
		r.Edit(parent, func(m *fake.Message) {
			show(r.Call, m, fieldsOf(s.fields["m.new_content"]))
			m.Aliases = append(m.Aliases, posted.ID)
			m.MassMention = m.MassMention || s.fields.mentionsRoom()
		})
	}
	return ok(struct {
		EventID string `json:"event_id"`
	}{posted.ID})
}

// check finds the first fault, in the order in which Synapse looks.
func (s *submission) check(r request, room *fake.Chat) *fake.Refusal {
	if s.refusal != nil {
		return s.refusal
	}
	if room == nil {
		return notInRoom(r.Account.UserID, r.path["room"])
	}
	if s.kind == messageType {
		if refusal := s.fields.requireStrings("body", "msgtype"); refusal != nil {
			return refusal
		}
	}
	size, refusal := canonicalSize(s.content)
	if refusal != nil {
		return refusal
	}
	if refusal := s.fields.checkMentions(); refusal != nil {
		return refusal
	}
	if refusal := s.checkRelation(r, room); refusal != nil {
		return refusal
	}
	switch {
	case size+envelopeSize > eventLimit:
		return eventTooLarge
	case len(s.kind) > typeLimit:
		return tooLarge("'type' too large")
	case s.kind == redactionType:
		return s.checkRedaction(r, room)
	default:
		return nil
	}
}

func (s *submission) checkRelation(r request, room *fake.Chat) *fake.Refusal {
	if s.relation.kind == "" {
		return nil
	}
	parent := room.Message(s.relation.parent)
	switch {
	case parent == nil && inAnyRoom(r, s.relation.parent):
		return invalid("Relations must be in the same room")
	case parent == nil:
		return unknownRelation
	case s.relation.kind == threadRelation && relationOf(parent).kind != "":
		return invalid("Cannot start threads from an event with a relation")
	case s.relation.kind == annotationRelation:
		return s.checkAnnotation(r, room)
	default:
		return nil
	}
}

func (s *submission) checkAnnotation(r request, room *fake.Chat) *fake.Refusal {
	same := func(entry *fake.Message) bool {
		return entry.Sender == r.Account.UserID && relationOf(entry) == s.relation && eventOf(entry).kind == s.kind
	}
	switch {
	case fieldsOf(s.fields["m.relates_to"])["key"].Type != gjson.String:
		return invalid("Missing aggregation key")
	case utf8.RuneCountInString(s.relation.key) > annotationKeyLimit:
		return invalid("Aggregation key is too long")
	case slices.ContainsFunc(room.Timeline(), same):
		return badRequest("M_DUPLICATE_ANNOTATION", "Can't send same reaction twice")
	default:
		return nil
	}
}

// checkRedaction holds a bot to its own events, since it has no power in the room.
func (s *submission) checkRedaction(r request, room *fake.Chat) *fake.Refusal {
	target := room.Message(s.redacts)
	switch {
	case target == nil && inAnyRoom(r, s.redacts):
		return invalid("Cannot redact event from a different room")
	case target == nil:
		return notFound("Could not find event " + s.redacts)
	case target.Sender != r.Account.UserID:
		return forbidden("cannot-redact", "You don't have permission to redact events")
	default:
		return nil
	}
}

func inAnyRoom(r request, id string) bool {
	return slices.ContainsFunc(r.Chats(), func(room *fake.Chat) bool { return room.Message(id) != nil })
}

// mayReplace is the readers' test of an edit. The server stores one that fails it.
func (s *submission) mayReplace(original *fake.Message, sender string) bool {
	if s.relation.kind != editRelation || original == nil {
		return false
	}
	first := eventOf(original)
	return original.Sender == sender && first.kind == s.kind && first.relation.kind != editRelation &&
		s.fields["m.new_content"].IsObject()
}

// showLatestVersion shows the last edit that still stands, or else the original.
func showLatestVersion(call *fake.Call, room *fake.Chat, original *fake.Message) {
	if original == nil || original.Deleted {
		return
	}
	sent := func(entry *fake.Message) fields { return fieldsOf(gjson.ParseBytes(eventOf(entry).content)) }
	content, edit := sent(original), indexRoom(room).lastEdit[original.ID]
	if edit != nil {
		content = fieldsOf(sent(edit)["m.new_content"])
	}
	call.Edit(original, func(m *fake.Message) {
		show(call, m, content)
		m.Edited = edit != nil
	})
}
