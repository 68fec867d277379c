package zalopersonal

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

var services = strings.Fields(`aext alias auto_reply catalog chat conversation file friend friend_board group
	group_board group_poll label profile quick_message reaction sticker zimsg`)

// getLoginInfo names the host that was asked as that of every service.
func getLoginInfo(call *fake.Call) fake.Response {
	params := call.Params()
	login, ok := loginKey(params.Get("zcid"), params.Get("zcid_ext"))
	if !ok || !json.Valid(login.open(params.Get("params"))) {
		return call.Refuse(badParameter)
	}
	hosts, session := fake.Object{}, sessionKey(call.Account.Token)
	for _, service := range services {
		hosts[service] = []string{call.BaseURL()}
	}
	return login.answer(fake.Object{
		"uid": call.Account.UserID, "zpw_enk": base64.StdEncoding.EncodeToString(session[:]),
		"zpw_ws": []string{call.SocketURL() + "/"}, "zpw_service_map_v3": hosts,
	})
}

func getServerInfo(*fake.Call) fake.Response {
	features := fake.Object{
		"sharefile": fake.Object{
			"max_file": 50, "max_size_share_file_v3": photoMegabytes, "chunk_size_file": photoMegabytes << 20, "restricted_ext_file": []string{},
		},
		"socket": fake.Object{"ping_interval": 180_000, "retries": fake.Object{}, "close_and_retry_codes": []int{}, "rotate_error_codes": []int{}},
	}
	// Zalo spells it so.
	return fake.JSON(http.StatusOK, success(fake.Object{"setttings": fake.Object{"features": features}})) //nolint:misspell // As above.
}

func getProfile(call *fake.Call) fake.Response {
	return answer(call, fake.Object{"profile": fake.Object{"userId": call.Account.UserID, "displayName": botName, "zaloName": botName}})
}

func getGroups(call *fake.Call) fake.Response {
	groups := fake.Object{}
	for _, chat := range call.Chats() {
		if chat.Kind != fake.Direct && strings.Contains(call.Params().Get("gridVerMap"), chat.ID) {
			groups[chat.ID] = fake.Object{"groupId": chat.ID, "name": "Room", "memberIds": append(call.Bots(), chat.Human)}
		}
	}
	return answer(call, fake.Object{"gridInfoMap": groups, "removedsGroup": []string{}, "unchangedsGroup": []string{}})
}
