package nextcloudtalkadapter

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var errNotTalk = errors.New("the answer is not Talk's")

type draft struct {
	Message     string `json:"message"`
	ReferenceID string `json:"referenceId"`
	ReplyTo     int    `json:"replyTo,omitempty"`
	Silent      bool   `json:"silent,omitempty"`
}

// referenceOf takes in the account, since another bot may use the same key.
func (a *adapter) referenceOf(request lifecycle.SendRequest) string {
	return lifecycle.WriteKey(a.Account.ID, request.IdempotencyKey)
}

// Send answers with a part that has no id, since Talk gives a bot none.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	content, err := units.Read(request.Unit)
	if err != nil {
		return nil, err
	} else if content.File != nil {
		return nil, units.Invalid("a Talk bot cannot send a file; put a link to it in the text")
	}
	room, message := request.Message.Target.ID, draft{Message: markdown.Source(content), ReferenceID: a.referenceOf(request), Silent: request.Message.Silent}
	if replyTo := units.ReplyToID(request); replyTo != "" {
		if message.ReplyTo, err = strconv.Atoi(replyTo); err != nil {
			return nil, units.Invalid(strconv.Quote(replyTo) + " is not the id of a Talk message")
		}
	}
	answer, err := a.post(ctx, room, message)
	if answer.Status == http.StatusBadRequest && message.ReplyTo != 0 {
		// The message that is answered may have expired.
		message.ReplyTo = 0
		_, err = a.post(ctx, room, message)
	}
	if err != nil {
		return nil, err
	}
	return []lifecycle.Part{{Kind: request.Unit.Kind}}, nil
}

// post signs the text alone, and not the body.
func (a *adapter) post(ctx context.Context, room string, message draft) (transport.Answer, error) {
	random := rand.Text() + rand.Text()
	var created answered[any]
	answer, err := a.bot.Do(ctx, transport.Call{Path: transport.Path("v1", "bot", room, "message"), JSON: message, Header: http.Header{
		"X-Nextcloud-Talk-Bot-Random": {random}, "X-Nextcloud-Talk-Bot-Signature": {a.sign(random, message.Message)},
	}}, &created)
	if err == nil && created.OCS.Meta.Status != "ok" {
		err = transport.Unanswered(errNotTalk)
	}
	return answer, err
}

func (a *adapter) sign(random, signed string) string {
	return hex.EncodeToString(transport.HMAC(a.Account.Connection.Token(), []byte(random+signed)))
}
