package nextcloudtalk

import (
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/mention"
)

// blanks is what the server trims from a message.
const blanks = " \t\n\r\v\x00"

// written is what a bot's request said.
type written struct{ message, referenceID string }

func sign(secret, random, signed string) string {
	return hex.EncodeToString(fake.HMAC(secret, random, signed))
}

// signer finds the bot of the room whose secret fits the signature. A request that none has
// signed is put down to the first, so that its refusal is in the ledger.
func signer(call *fake.Call, field string) (fake.Credential, *fake.Refusal) {
	bots, value := call.BotsIn(call.HTTP.PathValue("room")), call.Params().Get(field)
	if len(bots) == 0 {
		return fake.Credential{}, nil
	}
	random := call.HTTP.Header.Get("X-Nextcloud-Talk-Bot-Random")
	signature := strings.ToLower(call.HTTP.Header.Get("X-Nextcloud-Talk-Bot-Signature"))
	i := slices.IndexFunc(bots, func(bot *fake.Account) bool { return sign(bot.Token, random, value) == signature })
	credential := fake.Credential{Token: bots[max(i, 0)].Token}
	switch {
	case strings.Trim(value, blanks) == "":
		return credential, badRequest
	case len(random) < shortestRandom || signature == "":
		return credential, unsigned
	case i < 0:
		return credential, unauthorized
	default:
		return credential, nil
	}
}

func sendMessage(call *fake.Call) fake.Response {
	chat, params := call.Chat(call.HTTP.PathValue("room")), call.Params()
	message, reference := strings.Trim(params.Get("message"), blanks), params.Get("referenceId")
	draft := &fake.Message{
		Silent:      !slices.Contains([]string{"", "0", "false"}, params.Get("silent")),
		MassMention: chat.Kind != fake.Direct && mention.Any(message, "all"),
		Native:      written{message, reference[:min(len(reference), referenceLimit)]},
	}
	if replyTo := params.Get("replyTo"); replyTo != "" && replyTo != "0" {
		// A deleted message keeps its place, and can be answered.
		if chat.Message(replyTo) == nil {
			return call.Refuse(badRequest)
		}
		draft.ReplyTo = replyTo
	}
	if utf8.RuneCountInString(message) > textLimit {
		return call.Refuse(tooLong)
	}
	draft.ShowMarkdown(message)
	call.Post(chat, draft)
	return answer(call, http.StatusCreated, nil)
}

func react(call *fake.Call) fake.Response {
	switch {
	case call.Chat(call.HTTP.PathValue("room")).Message(call.HTTP.PathValue("message")) == nil:
		return call.Refuse(notFound)
	case call.HTTP.Method == http.MethodDelete:
		return answer(call, http.StatusOK, nil)
	default:
		return answer(call, http.StatusCreated, nil)
	}
}
