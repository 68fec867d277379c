package slack

import (
	"net/http"
	"regexp"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

type object = fake.Object

// method gives a whole answer, or a refusal.
type method func(*fake.Call) (any, *fake.Refusal)

var methods = map[string]fake.Endpoint{
	"chat.postMessage": endpoint(fake.Post, postMessage),
	"chat.update":      endpoint(fake.Edit, inChannel(update)),
	"chat.delete":      endpoint(fake.Delete, inChannel(remove)),

	"chat.startStream":  endpoint(fake.Post, inChannel(startStream)),
	"chat.appendStream": endpoint(fake.Edit, inChannel(appendStream)),
	"chat.stopStream":   endpoint(fake.Edit, inChannel(stopStream)),

	"apps.connections.open": endpoint(fake.Receive, openConnection),

	"conversations.history": endpoint(fake.Lookup, inChannel(history)),
	"conversations.replies": endpoint(fake.Lookup, inChannel(replies)),

	"files.getUploadURLExternal":   endpoint(fake.Upload, issueUploadURL),
	"files.completeUploadExternal": endpoint(fake.Post, completeUpload),
	"files.info":                   endpoint(fake.Lookup, fileInfo),
	"files.upload":                 fake.Refusing("", invalid("method_deprecated")),

	"api.test":              {Effect: fake.Other, Public: true, Handle: method(acknowledge).handle},
	"auth.test":             endpoint(fake.Other, authTest),
	"bots.info":             endpoint(fake.Other, botInfo),
	"team.info":             endpoint(fake.Other, teamInfo),
	"users.info":            endpoint(fake.Other, userInfo),
	"users.list":            endpoint(fake.Other, listUsers),
	"users.conversations":   endpoint(fake.Other, listChannels),
	"conversations.list":    endpoint(fake.Other, listChannels),
	"conversations.open":    endpoint(fake.Other, openDirect),
	"conversations.info":    endpoint(fake.Other, inChannel(channelInfo)),
	"conversations.join":    endpoint(fake.Other, inChannel(channelInfo)),
	"conversations.members": endpoint(fake.Other, inChannel(listMembers)),
	"chat.getPermalink":     endpoint(fake.Other, inChannel(permalink)),
	"reactions.add":         endpoint(fake.Other, inChannel(react)),
	"reactions.remove":      endpoint(fake.Other, inChannel(react)),

	"assistant.threads.setStatus":           endpoint(fake.Other, acknowledge),
	"assistant.threads.setTitle":            endpoint(fake.Other, acknowledge),
	"assistant.threads.setSuggestedPrompts": endpoint(fake.Other, acknowledge),
}

// unmodelled matches the rest of the Web API, by family.
var unmodelled = regexp.MustCompile(`^(` + strings.Join([]string{
	`chat\.((schedule|deleteScheduled|me)Message|scheduledMessages\.list|postEphemeral|unfurl)`,
	`files\.(delete|list|(revoke|shared)PublicURL|(comments|remote)\.\w+)`,
	`(admin|agents|apps|assistant|auth|bookmarks|calls|canvases|conversations|dialog|dnd|emoji|entity|functions|migration)\..+`,
	`(oauth|openid|pins|reactions|reminders|rtm|search|slackLists|stars|team|tooling|usergroups|users|views|workflows)\..+`,
}, "|") + `)$`)

func findMethod(name string) fake.Endpoint {
	found, modelled := methods[name]
	switch {
	case modelled:
		found.Name = name
		return found
	case unmodelled.MatchString(name):
		return fake.Endpoint{Name: name, Effect: fake.Other}
	default:
		return fake.Refusing(name, unknownMethod)
	}
}

func endpoint(effect fake.Effect, m method) fake.Endpoint {
	return fake.Endpoint{Effect: effect, Handle: m.handle}
}

func (m method) handle(call *fake.Call) fake.Response {
	if params := call.Params(); params.Malformed && params.JSON {
		return call.Refuse(invalid("invalid_json"))
	}
	answer, refusal := m(call)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	if fields, isObject := answer.(object); isObject {
		fields["ok"] = true
	}
	return fake.JSON(http.StatusOK, answer)
}

func inChannel(m func(*fake.Call, *fake.Chat) (any, *fake.Refusal)) method {
	return func(call *fake.Call) (any, *fake.Refusal) {
		chat := call.Chat(call.Params().Get("channel"))
		if chat == nil {
			return nil, channelNotFound
		}
		return m(call, chat)
	}
}

func acknowledge(*fake.Call) (any, *fake.Refusal) { return object{}, nil }

func isTrue(value string) bool { return value == "1" || strings.EqualFold(value, "true") }

func isFalse(value string) bool { return value == "0" || strings.EqualFold(value, "false") }
