package line

import (
	"net/http"
	"regexp"

	fake "github.com/conform/conform/fakeplatforms"
)

var uuid = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

func pushMessage(call *fake.Call) fake.Response {
	chat, key := call.Chat(call.Params().Get("to")), call.HTTP.Header.Get(retryKeyHeader)
	if key != "" {
		if !uuid.MatchString(key) {
			return call.Refuse(badKey)
		}
		call.UseKey(key, "", keyWindow)
	}
	if chat == nil {
		return call.Refuse(unreachable)
	}
	drafts, refused := readMessages(call, chat)
	if refused != nil {
		return call.Refuse(refused)
	}
	return sent(call, call.Post(chat, drafts...))
}

func replyMessage(call *fake.Call) fake.Response {
	token, _ := tokensOf(call.Account).Get(call.Params().Get("replyToken"))
	if token == nil {
		return call.Refuse(badReplyToken)
	}
	chat := call.Chat(token.chat)
	drafts, refused := readMessages(call, chat)
	switch {
	case refused != nil:
		return call.Refuse(refused)
	case token.spent || call.Account.Now().After(token.expires):
		return call.Refuse(badReplyToken)
	}
	posted := call.Post(chat, drafts...)
	// A request that is not applied leaves the token good.
	token.spent = chat.Message(posted[0].ID) != nil
	return sent(call, posted)
}

// sent answers a key that is known with a conflict, which names the first request's messages.
func sent(call *fake.Call, messages []*fake.Message) fake.Response {
	var listed []fake.Object
	for _, m := range messages {
		listed = append(listed, fake.Object{"id": m.ID, "quoteToken": quotePrefix + m.ID})
	}
	response, header := answer(http.StatusOK, fake.Object{"sentMessages": listed}), "X-Line-Request-Id"
	if call.Repeated() {
		response = answer(http.StatusConflict, fake.Object{"message": "The retry key is already accepted", "sentMessages": listed})
		header = "X-Line-Accepted-Request-Id"
	}
	response.Header.Set(header, requestID(messages[0].ID))
	return response
}
