package mattermost

import (
	"net/http"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	textLimit      = 16383
	filesLimit     = 10
	keyWindow      = 30 * time.Second
	defaultPage    = 60
	pageLimit      = 200
	sinceLimit     = 1000
	replayLimit    = 128
	replayLifetime = 5 * time.Minute
)

var anyPost = fake.Abilities{Silent: true, Editable: true, Deletable: true, Findable: true, Taggable: true}

var profile = &fake.Profile{
	Name: "mattermost", Title: "Mattermost",
	TextLimit: textLimit, TextOverflow: textLimit + 1, CaptionLimit: textLimit,
	Threads: true, Replies: fake.ThreadReplies,
	Kinds:           map[fake.Kind]fake.Abilities{fake.Text: anyPost, fake.Media: anyPost, fake.Card: anyPost},
	IdempotencyKeys: true, RateLimitPerAccount: true,
	Inbound:      fake.Inbound{Captions: true},
	Unauthorized: sessionExpired, RateLimited: rateLimited, ServerError: saveFailed,
	RoleOf:   roleOf,
	Refusals: []*fake.Refusal{sessionExpired, forbidden, archived},
}

var (
	sessionExpired = refusal("session-expired", fake.Auth, http.StatusUnauthorized, "api.context.session_expired.app_error", "Invalid or expired session, please login again.")
	forbidden      = refusal("forbidden", fake.Permission, http.StatusForbidden, "api.context.permissions.app_error", "You do not have the appropriate permissions.")
	archived       = refusal("archived", fake.NotFound, http.StatusBadRequest, "api.post.create_post.can_not_post_to_deleted.error", "Can not post to deleted channel.")
	rateLimited    = refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests, "", "limit exceeded")
	saveFailed     = refusal("save-failed", fake.Transient, http.StatusInternalServerError, "app.post.save.app_error", "Unable to save the Post.")

	unknownPath    = notFound("unknown-path", "api.context.404.app_error", "Sorry, we could not find the page.")
	unknownPost    = notFound("unknown-post", "app.post.get.app_error", "Unable to get the post.")
	unknownUser    = notFound("unknown-user", "app.user.missing_account.const", "Unable to find the user.")
	unknownChannel = notFound("unknown-channel", "app.channel.get.existing.app_error", "Unable to find the existing channel.")
	unknownFile    = notFound("unknown-file", "app.file_info.get.app_error", "Unable to get the file info.")

	badBody      = invalid("bad-body", "api.context.invalid_body_param.app_error", "Invalid or missing parameter in request body.")
	badRoot      = invalid("bad-root", "api.post.create_post.root_id.app_error", "Invalid RootId parameter.")
	tooLong      = invalid("too-long", "model.post.is_valid.message_length.app_error", "Post Message property is longer than the maximum permitted length.")
	tooManyFiles = invalid("too-many-files", "model.post.is_valid.file_ids.app_error", "Invalid file ids. Note that uploads are limited to 10 files maximum.")
)

func refusal(name string, class fake.Class, status int, id, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: id, Text: text}
}

func notFound(name, id, text string) *fake.Refusal {
	return refusal(name, fake.NotFound, http.StatusNotFound, id, text)
}

func invalid(name, id, text string) *fake.Refusal {
	return refusal(name, fake.InvalidPayload, http.StatusBadRequest, id, text)
}

func roleOf(name, value string) fake.FieldRole {
	switch {
	case value == "false" || value == "[]":
		return fake.IdleField
	case strings.HasPrefix(name, "props/") && !strings.HasPrefix(name, "props/attachments/"):
		return fake.HiddenField
	default:
		return fake.PlainField
	}
}
