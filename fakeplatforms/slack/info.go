package slack

import (
	"cmp"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

const botName = "conform"

var lastPage = object{"next_cursor": ""}

func authTest(call *fake.Call) (any, *fake.Refusal) {
	return object{
		"url": call.BaseURL() + "/", "team": "Conform", "team_id": teamID, "is_enterprise_install": false,
		"user": botName, "user_id": call.Account.UserID, "bot_id": botID(call.Account.UserID),
	}, nil
}

func botInfo(call *fake.Call) (any, *fake.Refusal) {
	id := cmp.Or(call.Params().Get("bot"), botID(call.Account.UserID))
	for _, user := range call.Bots() {
		if botID(user) == id {
			return object{"bot": object{"id": id, "name": botName, "app_id": appID(user), "user_id": user, "deleted": false}}, nil
		}
	}
	return nil, refusal("bot_not_found", fake.NotFound)
}

func teamInfo(*fake.Call) (any, *fake.Refusal) {
	return object{"team": object{"id": teamID, "name": "Conform", "domain": "conform"}}, nil
}

func users(call *fake.Call) []string { return append(call.Account.Humans(), call.Bots()...) }

func userOnWire(call *fake.Call, id string) object {
	name, isBot := botName, !call.Account.IsHuman(id)
	if !isBot {
		name = call.Account.Username(id)
	}
	return object{
		"id": id, "team_id": teamID, "name": name, "real_name": name, "is_bot": isBot, "deleted": false,
		"profile": object{"display_name": name, "real_name": name},
	}
}

func userInfo(call *fake.Call) (any, *fake.Refusal) {
	id := call.Params().Get("user")
	if !slices.Contains(users(call), id) {
		return nil, userNotFound
	}
	return object{"user": userOnWire(call, id)}, nil
}

func listUsers(call *fake.Call) (any, *fake.Refusal) {
	var members []object
	for _, id := range users(call) {
		members = append(members, userOnWire(call, id))
	}
	return object{"members": members, "response_metadata": lastPage}, nil
}

func listMembers(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	return object{"members": append([]string{chat.Human}, call.Bots()...), "response_metadata": lastPage}, nil
}

func channelOnWire(chat *fake.Chat) object {
	if chat.Kind == fake.Direct {
		return object{"id": chat.ID, "is_im": true, "user": chat.Human}
	}
	return object{
		"id": chat.ID, "name": strings.ToLower(chat.ID), "is_channel": true, "is_member": true,
		"is_im": false, "is_mpim": false, "is_private": false, "is_archived": false,
	}
}

func channelInfo(_ *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	return object{"channel": channelOnWire(chat)}, nil
}

func listChannels(call *fake.Call) (any, *fake.Refusal) {
	types := strings.Split(strings.ReplaceAll(cmp.Or(call.Params().Get("types"), "public_channel"), " ", ""), ",")
	channels := []object{}
	for _, chat := range call.Chats() {
		kind := "public_channel"
		if chat.Kind == fake.Direct {
			kind = "im"
		}
		if slices.Contains(types, kind) {
			channels = append(channels, channelOnWire(chat))
		}
	}
	return object{"channels": channels, "response_metadata": lastPage}, nil
}

func openDirect(call *fake.Call) (any, *fake.Refusal) {
	users := strings.Trim(call.Params().Get("users"), `[]"`)
	if users == "" {
		return inChannel(channelInfo)(call)
	}
	chat := call.DirectWith(users)
	if chat == nil {
		return nil, userNotFound
	}
	return channelInfo(call, chat)
}

func permalink(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	message := chat.Visible(call.Params().Get("message_ts"))
	if message == nil {
		return nil, messageNotFound
	}
	link := call.BaseURL() + "/archives/" + chat.ID + "/p" + strings.Replace(message.ID, ".", "", 1)
	return object{"channel": chat.ID, "permalink": link}, nil
}

func react(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	if chat.Visible(call.Params().Get("timestamp")) == nil {
		return nil, messageNotFound
	}
	return acknowledge(call)
}
