package twitch

import (
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
)

var routes = fake.NewRouter(map[string]fake.Endpoint{
	"GET /{$}":                  {Name: "socket", Effect: fake.Receive, Public: true, Handle: openSocket},
	"GET /oauth2/validate":      {Handle: validate},
	"GET /helix/users":          {Handle: ofOurClient(users)},
	"POST /helix/chat/messages": {Effect: fake.Post, Handle: ofOurClient(sendMessage)},
	"/helix/":                   {Name: "the rest of Helix"},
	"/oauth2/":                  {Name: "the token service", Public: true},
	"GET /ws":                   {Name: "EventSub", Public: true},
})

func openSocket(*fake.Call) fake.Response { return fake.Response{Socket: Dialect{}.Lines()} }

func data(items ...fake.Object) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{"data": append([]fake.Object{}, items...)})
}

func ofOurClient(handle func(*fake.Call) fake.Response) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		if call.HTTP.Header.Get("Client-Id") != clientID {
			return call.Refuse(wrongClient)
		}
		return handle(call)
	}
}

func validate(call *fake.Call) fake.Response {
	return fake.JSON(http.StatusOK, fake.Object{
		"client_id": clientID, "login": login(call.Account.UserID), "user_id": call.Account.UserID, "expires_in": 14400,
		"scopes": []string{"chat:read", "chat:edit", "user:read:chat", "user:write:chat"},
	})
}

// users gives those that the query names, or else the caller.
func users(call *fake.Call) fake.Response {
	query := call.HTTP.URL.Query()
	if !query.Has("id") && !query.Has("login") {
		query.Set("id", call.Account.UserID)
	}
	var found []fake.Object
	add := func(id, name string) {
		if slices.Contains(query["id"], id) || slices.ContainsFunc(query["login"], func(asked string) bool { return strings.EqualFold(asked, name) }) {
			found = append(found, fake.Object{"id": id, "login": name, "display_name": name, "type": "", "broadcaster_type": ""})
		}
	}
	for _, id := range append(call.Bots(), call.Account.Humans()...) {
		add(id, login(id))
	}
	for _, chat := range call.Chats() {
		add(roomID(chat), chat.ID)
	}
	return data(found...)
}

func sendMessage(call *fake.Call) fake.Response {
	params := call.Params()
	chat, text := call.Chat(roomPrefix+params.Get("broadcaster_id")), params.Get("message")
	switch {
	case params.Get("sender_id") != call.Account.UserID:
		return call.Refuse(wrongSender)
	case chat == nil || strings.TrimSpace(text) == "":
		return call.Refuse(badRequest)
	case utf8.RuneCountInString(text) > textLimit:
		return call.Refuse(tooLarge)
	default:
		return data(fake.Object{"message_id": post(call, chat, text, params.Get("reply_parent_message_id")).ID, "is_sent": true, "drop_reason": nil})
	}
}
