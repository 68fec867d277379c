package zalopersonal

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// clientID is the sender's clock at a send.
type clientID string

func sendText(call *fake.Call) fake.Response {
	params := call.Params()
	if params.Get("message") == "" {
		return call.Refuse(badParameter)
	}
	draft := &fake.Message{Text: params.Get("message")}
	if gjson.Get(params.Get("textProperties"), "styles.0").Exists() {
		draft.Forms = fake.FormMarkup
	}
	return post(call, draft)
}

// post wants a direct chat and a group each on their own path, and under their own name.
func post(call *fake.Call, draft *fake.Message) fake.Response {
	params, toGroup := call.Params(), strings.HasPrefix(call.HTTP.URL.Path, "/api/group/")
	chat := call.Chat(params.Get(map[bool]string{true: "grid", false: "toid"}[toGroup]))
	if chat == nil || toGroup == (chat.Kind == fake.Direct) || params.Get("clientId") == "" {
		return call.Refuse(badParameter)
	}
	if quoted := chat.Visible(params.Get("qmsgId")); quoted != nil {
		draft.ReplyTo = quoted.ID
	}
	draft.Native = clientID(params.Get("clientId"))
	for _, user := range gjson.Get(params.Get("mentionInfo"), "#.uid").Array() {
		draft.Mentions = append(draft.Mentions, user.String())
	}
	draft.MassMention = slices.Contains(draft.Mentions, "-1")
	return answer(call, fake.Object{"msgId": json.Number(call.Post(chat, draft)[0].ID)})
}

func uploadPhoto(call *fake.Call) fake.Response {
	details := gjson.ParseBytes(sessionKey(call.Account.Token).open(call.Params().Get("params")))
	file, found := call.Params().File("chunkContent")
	switch {
	case !found || !details.IsObject():
		return call.Refuse(badParameter)
	case details.Get("totalChunk").Int() > 1:
		return call.NotModelled()
	}
	id := strconv.FormatInt(1e11+call.NewSerial(), 10)
	call.SaveFile(id, file)
	address := call.BaseURL() + "/api/photo/" + id
	return answer(call, fake.Object{
		"photoId": id, "clientFileId": details.Get("clientId").Int(), "chunkId": 1, "finished": true, "normalUrl": address, "hdUrl": address, "thumbUrl": address,
	})
}

func sendPhoto(call *fake.Call) fake.Response {
	file, found := call.File(call.Params().Get("photoId"))
	if !found {
		return call.Refuse(badParameter)
	}
	return post(call, &fake.Message{Text: call.Params().Get("desc"), Files: []fake.File{file}, Forms: fake.FormImage})
}
