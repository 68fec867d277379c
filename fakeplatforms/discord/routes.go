package discord

import (
	"net/http"
	"regexp"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// handler gives an answer, which is nil for a 204, or a refusal.
type handler func(*request) (any, *fake.Refusal)

type route struct {
	method string
	path   *regexp.Regexp
	fake.Endpoint
	handle handler
}

// at reads a line such as "GET channels/*". With no handler the route is a gap.
func at(line, name string, effect fake.Effect, handle handler) route {
	method, path, _ := strings.Cut(line, " ")
	pattern := regexp.MustCompile("^" + strings.ReplaceAll(path, "*", "([^/]+)") + "$")
	return route{method, pattern, fake.Endpoint{Name: name, Effect: effect}, handle}
}

func (r route) withoutToken() route {
	r.Public = true
	return r
}

// The first route that matches wins, so the busiest leads.
var routes = []route{
	at("POST channels/*/messages", "create-message", fake.Post, inChannel(createMessage)),
	at("PATCH channels/*/messages/*", "edit-message", fake.Edit, onMessage(editMessage)),
	at("DELETE channels/*/messages/*", "delete-message", fake.Delete, onMessage(deleteMessage)),
	at("GET channels/*/messages/pins", "pins", fake.Other, nil),
	at("POST channels/*/messages/bulk-delete", "bulk-delete", fake.Other, nil),
	at("GET channels/*/messages", "get-messages", fake.Lookup, inChannel(history)),
	at("GET channels/*/messages/*", "get-message", fake.Lookup, onMessage(getMessage)),

	at("GET channels/*", "get-channel", fake.Other, inChannel(getChannel)),
	at("POST channels/*/threads", "start-thread", fake.Other, inChannel(startBareThread)),
	at("POST channels/*/messages/*/threads", "start-thread", fake.Other, onMessage(startThreadFrom)),
	at("POST channels/*/typing", "typing", fake.Other, inChannel(typing)),
	at("PUT channels/*/messages/*/reactions/*/@me", "react", fake.Other, onMessage(react)),
	at("DELETE channels/*/messages/*/reactions/*/@me", "react", fake.Other, onMessage(react)),

	at("GET users/*", "get-user", fake.Other, getUser),
	at("POST users/@me/channels", "create-dm", fake.Other, openDirect),
	at("GET guilds/*", "get-guild", fake.Other, inGuild(getGuild)),
	at("GET guilds/*/members/*", "get-guild-member", fake.Other, inGuild(getGuildMember)),
	at("GET guilds/*/channels", "get-guild-channels", fake.Other, inGuild(getGuildChannels)),
	at("GET (?:oauth2/)?applications/@me", "get-application", fake.Other, getApplication),
	at("GET applications/*/commands", "get-commands", fake.Other, getCommands),
	at("PUT applications/*/commands", "set-commands", fake.Other, setCommands),

	at("GET gateway", "get-gateway", fake.Receive, getGateway).withoutToken(),
	at("GET gateway/bot", "get-gateway", fake.Receive, getBotGateway),
}

var (
	// Discord serves older versions, and a path with none.
	apiPath = regexp.MustCompile(`^/api(/v\d+)?/(.*?)/?$`)
	digits  = regexp.MustCompile(`\d+`)
	// unmodelled matches the rest of the API. The paths of webhooks and interactions hold a
	// token, so only the first group may name a gap.
	unmodelled = regexp.MustCompile(`^(` + strings.Join([]string{
		`channels/\d+/(?:followers|invites|permissions|pins|polls|recipients|send-soundboard-sound|thread-members|threads|users|voice-status|webhooks|attachments)`,
		`channels/\d+/messages/(?:pins|\d+/(?:crosspost|reactions))`,
		`channels/\d+$`,
		`applications|guilds|interactions|invites|lobbies|oauth2|skus|soundboard-default-sounds|stage-instances|sticker-packs|stickers|users|voice|webhooks`,
	}, "|") + `)(?:/|$)`)
)

// Route implements [fake.Dialect].
func (Dialect) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	var credential fake.Credential
	if token, isBot := strings.CutPrefix(call.HTTP.Header.Get("Authorization"), "Bot "); isBot {
		credential.Token = token
	}
	path := call.HTTP.URL.Path
	switch api := apiPath.FindStringSubmatch(path); {
	case api != nil && (api[1] == "/v9" || api[1] == "/v10"):
		return credential, findEndpoint(call.HTTP.Method, api[2])
	case api != nil:
		return credential, fake.Endpoint{Name: "api" + api[1], Effect: fake.Other}
	case strings.HasPrefix(path, attachmentPath):
		return credential, fake.Endpoint{Name: "attachments", Effect: fake.Other, Public: true}
	case strings.Trim(path, "/") == "" && call.HTTP.Header.Get("Upgrade") != "":
		// A socket learns its account from a frame.
		return fake.Credential{}, fake.Endpoint{Name: "gateway", Effect: fake.Receive, Public: true, Handle: openGateway}
	default:
		return credential, fake.Refusing(unknownPath.Name, unknownPath)
	}
}

func findEndpoint(method, path string) fake.Endpoint {
	unrecognized := unknownPath
	for _, route := range routes {
		match := route.path.FindStringSubmatch(path)
		if match == nil {
			continue
		}
		if route.method != method {
			unrecognized = wrongMethod
			continue
		}
		endpoint := route.Endpoint
		if route.handle != nil {
			endpoint.Handle = func(call *fake.Call) fake.Response { return route.handle.serve(call, match[1:]) }
		}
		return endpoint
	}
	if gap := unmodelled.FindStringSubmatch(path); gap != nil {
		return fake.Endpoint{Name: method + " " + digits.ReplaceAllString(gap[1], "*"), Effect: fake.Other}
	}
	return fake.Refusing(unrecognized.Name, unrecognized)
}

// created is an answer that comes with a 201.
type created object

func (h handler) serve(call *fake.Call, path []string) fake.Response {
	r, refusal := readRequest(call, path)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	answer, refusal := h(r)
	if refusal != nil {
		return call.Refuse(refusal)
	}
	switch answer.(type) {
	case nil:
		return fake.Response{Status: http.StatusNoContent}
	case created:
		return fake.JSON(http.StatusCreated, answer)
	default:
		return fake.JSON(http.StatusOK, answer)
	}
}
