package feishu

import fake "github.com/conform/conform/fakeplatforms"

const (
	botName   = "Bot"
	tenantKey = "736588c9260f175d"
)

func appID(bot *fake.Account) string { return bot.Connection["appId"] }

func getToken(call *fake.Call) fake.Response {
	if call.Params().Get("app_id") != appID(call.Account) {
		return call.Refuse(badToken)
	}
	return success(fake.Object{"tenant_access_token": call.Account.Token, "app_access_token": call.Account.Token, "expire": 7200})
}

func getBotInfo(call *fake.Call) fake.Response {
	return success(fake.Object{"bot": fake.Object{"open_id": call.Account.UserID, "app_name": botName, "activate_status": 2}})
}

func ping(call *fake.Call) fake.Response {
	return answer(fake.Object{"pingBotInfo": fake.Object{"botID": call.Account.UserID, "botName": botName}})
}

func chatType(chat *fake.Chat) string {
	if chat.Kind == fake.Direct {
		return "p2p"
	}
	return "group"
}

func getChat(call *fake.Call) fake.Response {
	chat := call.Chat(call.HTTP.PathValue("chat"))
	if chat == nil {
		return call.Refuse(notInChat)
	}
	return answer(fake.Object{"name": "Room", "chat_mode": chatType(chat), "chat_type": "private", "tenant_key": tenantKey})
}

func getUser(call *fake.Call) fake.Response {
	id := call.HTTP.PathValue("user")
	if !call.Account.IsHuman(id) {
		return call.Refuse(badRequest)
	}
	return answer(fake.Object{"user": fake.Object{"open_id": id, "name": "Human"}})
}
