package lineadapter

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/line/line-bot-sdk-go/v8/linebot/webhook"

	"github.com/conform/conform/lifecycle"
)

const replyTokenLifetime = time.Minute

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	if !webhook.ValidateSignature(a.Account.Connection["channelSecret"], push.Header.Get("X-Line-Signature"), body) {
		return http.StatusUnauthorized, nil
	}
	var pushed webhook.CallbackRequest
	if json.Unmarshal(body, &pushed) != nil {
		return http.StatusBadRequest, nil
	}
	var events []lifecycle.Event
	for _, event := range pushed.Events {
		said, _ := event.(webhook.MessageEvent)
		text, isText := said.Message.(webhook.TextMessageContent)
		if !isText {
			continue
		}
		if a.replies {
			a.replyTokens.Store(text.Id, said.ReplyToken)
			time.AfterFunc(replyTokenLifetime, func() { a.replyTokens.Delete(text.Id) })
		}
		target, user := placeOf(said.Source)
		events = append(events, lifecycle.Event{
			Mentioned: text.Mention != nil && slices.ContainsFunc(text.Mention.Mentionees, isSelf),
			Message:   lifecycle.Message{ID: text.Id, Target: target, Sender: &lifecycle.Sender{ID: user}, Payloads: []lifecycle.Payload{{Text: text.Text}}},
		})
	}
	return a.Pass(ctx, events...), nil
}

func placeOf(source webhook.SourceInterface) (target lifecycle.Target, user string) {
	switch s := source.(type) {
	case webhook.GroupSource:
		return lifecycle.Target{Kind: lifecycle.TargetGroup, ID: s.GroupId}, s.UserId
	case webhook.RoomSource:
		return lifecycle.Target{Kind: lifecycle.TargetGroup, ID: s.RoomId}, s.UserId
	case webhook.UserSource:
		user = s.UserId
	}
	return lifecycle.Target{Kind: lifecycle.TargetDirect, ID: user}, user
}

func isSelf(mentionee webhook.MentioneeInterface) bool {
	user, _ := mentionee.(webhook.UserMentionee)
	return user.IsSelf
}
