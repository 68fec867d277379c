package telegram

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// Text is counted in code points, once its markup has been parsed.
	textLimit     = 4096
	captionLimit  = 1024
	quoteLimit    = 1024
	richTextLimit = 32768

	sourceByteLimit   = 32768
	callbackByteLimit = 64
	albumLimit        = 10
	deleteLimit       = 100
)

func badRequest(name string, class fake.Class, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: http.StatusBadRequest, Text: "Bad Request: " + text}
}

func invalid(format string, args ...any) *fake.Refusal {
	return badRequest("bad-request", fake.InvalidPayload, fmt.Sprintf(format, args...))
}

func badMarkup(format string, args ...any) *fake.Refusal {
	return badRequest("bad-markup", fake.InvalidPayload, "can't parse entities: "+fmt.Sprintf(format, args...))
}

func forbidden(name, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: fake.Permission, Status: http.StatusForbidden, Text: "Forbidden: " + text}
}

func refusalOf(form fake.Form, name string, class fake.Class, text string) *fake.Refusal {
	refusal := badRequest(name, class, text)
	refusal.Form = form
	return refusal
}

var (
	unauthorized = &fake.Refusal{Name: "unauthorized", Class: fake.Auth, Status: http.StatusUnauthorized, Text: "Unauthorized"}
	noSuchPath   = &fake.Refusal{Name: "unknown-path", Class: fake.NotFound, Status: http.StatusNotFound, Text: "Not Found"}
	noSuchMethod = &fake.Refusal{Name: "unknown-method", Class: fake.NotFound, Status: http.StatusNotFound, Text: "Not Found: method not found"}
	fileTooLarge = &fake.Refusal{Name: "file-too-large", Class: fake.InvalidPayload, Status: http.StatusRequestEntityTooLarge, Text: "Request Entity Too Large"}

	chatNotFound   = badRequest("chat-not-found", fake.NotFound, "chat not found")
	threadNotFound = badRequest("thread-not-found", fake.NotFound, "message thread not found")
	replyNotFound  = badRequest("reply-not-found", fake.NotFound, "message to be replied not found")
	editNotFound   = badRequest("message-not-found", fake.NotFound, "message to edit not found")
	deleteNotFound = badRequest("message-not-found", fake.NotFound, "message to delete not found")
	cannotEdit     = badRequest("cannot-edit", fake.Permission, "message can't be edited")
	cannotDelete   = badRequest("cannot-delete", fake.Permission, "message can't be deleted")
	notModified    = badRequest("not-modified", fake.Conflict, "message is not modified: specified new message content "+
		"and reply markup are exactly the same as a current content and reply markup of the message")

	noText         = badRequest("empty-text", fake.InvalidPayload, "message text is empty")
	blankText      = badRequest("empty-text", fake.InvalidPayload, "text must be non-empty")
	notUTF8        = badRequest("not-utf8", fake.InvalidPayload, "text must be encoded in UTF-8")
	sourceTooLong  = badRequest("too-long", fake.InvalidPayload, "text is too long")
	textTooLong    = badRequest("too-long", fake.InvalidPayload, "message is too long")
	captionTooLong = badRequest("too-long", fake.InvalidPayload, "message caption is too long")
	editTooLong    = badRequest("too-long", fake.InvalidPayload, "MESSAGE_TOO_LONG")
	badQuote       = badRequest("bad-quote", fake.InvalidPayload, "QUOTE_TEXT_INVALID")
	badPhoto       = refusalOf(fake.FormImage, "photo", fake.InvalidPayload, "PHOTO_INVALID_DIMENSIONS")
)

var profile = &fake.Profile{
	Name: "telegram", Title: "Telegram",
	Hosts:     []string{"api.telegram.org"},
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: captionLimit,
	Threads: true, Replies: fake.NativeReplies, Quotes: true,
	Kinds: map[fake.Kind]fake.Abilities{
		fake.Text:  {Silent: true, Deletable: true, Editable: true},
		fake.Media: {Silent: true, Deletable: true},
		fake.Voice: {Silent: true, Deletable: true},
		fake.Card:  {Silent: true, Deletable: true},
	},
	Inbound: fake.Inbound{
		Acknowledged: true, Redelivers: true, InOrder: true, BotsOptIn: true, MentionOffsets: true, Captions: true, Deadline: time.Minute,
		Retries: []time.Duration{0, 2 * time.Second, 4 * time.Second, 8 * time.Second, 16 * time.Second, 32 * time.Second, time.Minute},
	},
	Unauthorized: unauthorized,
	RateLimited:  &fake.Refusal{Name: "rate-limited", Class: fake.RateLimit, Status: http.StatusTooManyRequests, Text: "Too Many Requests"},
	ServerError:  &fake.Refusal{Name: "server-error", Class: fake.Transient, Status: http.StatusInternalServerError, Text: "Internal Server Error"},
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		unauthorized,
		forbidden("blocked", "bot was blocked by the user"),
		forbidden("kicked", "bot was kicked from the supergroup chat"),
		badRequest("no-rights", fake.Permission, "not enough rights to send text messages to the chat"),
		chatNotFound,
		refusalOf(fake.FormMarkup, "markup", fake.InvalidPayload, "can't parse entities: Can't find end of the entity starting at byte offset 0"),
		refusalOf(fake.FormVoice, "voice", fake.InvalidPayload, "VOICE_MESSAGES_FORBIDDEN"),
		badPhoto,
	},
}

// roleOf goes by the fact that each of the Bot API's flags is off unless it is given.
func roleOf(_, value string) fake.FieldRole {
	if value == "false" || value == "[]" || strings.HasPrefix(value, "attach://") {
		return fake.IdleField
	}
	return fake.PlainField
}
