package telegram

import (
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

var chatActions = strings.Fields(`cancel typing upload_photo record_video upload_video record_voice upload_voice record_audio
	upload_audio upload_document choose_sticker pick_up_location find_location record_video_note upload_video_note`)

func getMe(call *fake.Call) fake.Response { return succeed(userOnWire(call.Account.UserID, true)) }

func getChat(_ *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	return struct {
		wireChat
		AccentColor  int    `json:"accent_color_id"`
		MaxReactions int    `json:"max_reaction_count"`
		Gifts        object `json:"accepted_gift_types"`
	}{wireChat: chatOnWire(chat), MaxReactions: 11, Gifts: object{
		"unlimited_gifts": false, "limited_gifts": false, "unique_gifts": false,
		"premium_subscription": false, "gifts_from_channels": false,
	}}, nil
}

func getChatMember(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	id := call.Params().Get("user_id")
	if id != call.Account.UserID && id != chat.Human {
		return nil, badRequest("member-not-found", fake.NotFound, "member not found")
	}
	return object{"status": "member", "user": userOnWire(id, id != chat.Human)}, nil
}

func getChatMemberCount(*fake.Call, *fake.Chat) (any, *fake.Refusal) { return 2, nil }

func sendChatAction(call *fake.Call, _ *fake.Chat) (any, *fake.Refusal) {
	if !slices.Contains(chatActions, strings.ToLower(call.Params().Get("action"))) {
		return nil, invalid("wrong parameter action in request")
	}
	return true, nil
}

func setMessageReaction(call *fake.Call, chat *fake.Chat) (any, *fake.Refusal) {
	if chat.Visible(call.Params().Get("message_id")) == nil {
		return nil, badRequest("message-not-found", fake.NotFound, "message to react not found")
	}
	return true, nil
}
