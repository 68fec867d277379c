package telegram

import (
	"regexp"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

type object = fake.Object

// methods holds each modelled method under its own name and in lower case.
var methods = index([]fake.Endpoint{
	{Name: "sendMessage", Effect: fake.Post, Handle: inChat(sendOne(readText))},
	{Name: "sendRichMessage", Effect: fake.Post, Handle: inChat(sendOne(readRich))},
	{Name: "sendPhoto", Effect: fake.Post, Handle: inChat(sendOne(readMedia("photo")))},
	{Name: "sendDocument", Effect: fake.Post, Handle: inChat(sendOne(readMedia("document")))},
	{Name: "sendVoice", Effect: fake.Post, Handle: inChat(sendOne(readMedia("voice")))},
	{Name: "sendAudio", Effect: fake.Post, Handle: inChat(sendOne(readMedia("audio")))},
	{Name: "sendVideo", Effect: fake.Post, Handle: inChat(sendOne(readMedia("video")))},
	{Name: "sendAnimation", Effect: fake.Post, Handle: inChat(sendOne(readMedia("animation")))},
	{Name: "sendMediaGroup", Effect: fake.Post, Handle: inChat(sendAlbum)},

	{Name: "editMessageText", Effect: fake.Edit, Handle: inChat(edit(replaceText))},
	{Name: "editMessageCaption", Effect: fake.Edit, Handle: inChat(edit(replaceCaption))},
	{Name: "editMessageReplyMarkup", Effect: fake.Edit, Handle: inChat(edit(keepContent))},
	{Name: "deleteMessage", Effect: fake.Delete, Handle: inChat(deleteMessage)},
	{Name: "deleteMessages", Effect: fake.Delete, Handle: inChat(deleteMessages)},

	{Name: "getUpdates", Effect: fake.Receive, Handle: getUpdates},
	{Name: "setWebhook", Effect: fake.Receive, Handle: setWebhook},
	{Name: "deleteWebhook", Effect: fake.Receive, Handle: deleteWebhook},

	{Name: "getWebhookInfo", Effect: fake.Other, Handle: getWebhookInfo},
	{Name: "getMe", Effect: fake.Other, Handle: getMe},
	{Name: "getFile", Effect: fake.Other, Handle: getFile},
	{Name: "getChat", Effect: fake.Other, Handle: inChat(getChat)},
	{Name: "getChatMember", Effect: fake.Other, Handle: inChat(getChatMember)},
	{Name: "getChatMemberCount", Effect: fake.Other, Handle: inChat(getChatMemberCount)},
	{Name: "sendChatAction", Effect: fake.Other, Handle: inChat(sendChatAction)},
	{Name: "setMessageReaction", Effect: fake.Other, Handle: inChat(setMessageReaction)},
	always("getMyCommands", []object{}),
	always("setMyCommands", true),
	always("deleteMyCommands", true),
	always("setMyName", true),
	always("setMyDescription", true),
	always("setMyShortDescription", true),
	always("setChatMenuButton", true),
})

// unmodelled matches the rest of the Bot API, by family.
var unmodelled = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
	`logOut|close|(forward|copy)Messages?|stopPoll|answer\w+Query|savePrepared\w+`,
	`send(VideoNote|PaidMedia|LivePhoto|Location|Venue|Contact|Poll|Checklist|Dice|Sticker|(Rich)?MessageDraft)`,
	`(edit|stop)Message(Media|LiveLocation|Checklist)|delete(All)?MessageReactions?|(get|set|remove)My\w+|(get|set|edit)User\w+`,
	`(un)?pin(All)?ChatMessages?|leaveChat|(get|set|delete)Chat(Photo|Title|Description|Permissions|MenuButton|Share\w+)`,
	`\w+Chat(Member|Administrator|SenderChat|InviteLink|Subscription|JoinRequest)\w*`,
	`\w+(ForumTopic|Sticker|Business|Gift|Invoice|Game|Star|Passport|Verification|SuggestedPost|ManagedBot|Ephemeral|Widget)\w*`,
	`(post|repost|edit|delete)Story|verify(User|Chat)|giftPremiumSubscription`,
}, "|") + `)$`)

func index(endpoints []fake.Endpoint) map[string]fake.Endpoint {
	byName := map[string]fake.Endpoint{}
	for _, endpoint := range endpoints {
		byName[endpoint.Name], byName[strings.ToLower(endpoint.Name)] = endpoint, endpoint
	}
	return byName
}

func findMethod(name string) fake.Endpoint {
	endpoint, found := methods[name]
	if !found {
		endpoint, found = methods[strings.ToLower(name)]
	}
	switch {
	case found:
		return endpoint
	case unmodelled.MatchString(name):
		return fake.Endpoint{Name: name, Effect: fake.Other}
	default:
		return fake.Endpoint{Name: name, Effect: fake.Other, Handle: fake.Refusing(name, noSuchMethod).Handle}
	}
}

func always(name string, result any) fake.Endpoint {
	return fake.Endpoint{Name: name, Effect: fake.Other, Handle: func(*fake.Call) fake.Response { return succeed(result) }}
}

// chatMethod is a method that takes a chat_id. It gives a result or a refusal.
type chatMethod func(*fake.Call, *fake.Chat) (any, *fake.Refusal)

func inChat(method chatMethod) func(*fake.Call) fake.Response {
	return func(call *fake.Call) fake.Response {
		params := call.Params()
		if params.Get("business_connection_id") != "" || params.Get("inline_message_id") != "" {
			return call.NotModelled()
		}
		id := params.Get("chat_id")
		if id == "" {
			return call.Refuse(invalid("chat_id is empty"))
		}
		chat := call.ChatOrDirect(id)
		if chat == nil {
			return call.Refuse(chatNotFound)
		}
		result, refusal := method(call, chat)
		if refusal != nil {
			return call.Refuse(refusal)
		}
		return succeed(result)
	}
}

func isTrue(value string) bool {
	value = strings.ToLower(strings.TrimSpace(value))
	return value == "true" || value == "yes" || value == "1"
}
