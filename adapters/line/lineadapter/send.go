package lineadapter

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/google/uuid"
	line "github.com/line/line-bot-sdk-go/v8/linebot/messaging_api"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

// Only their words tell these errors from others of the same status.
const (
	invalidReplyToken = "Invalid reply token"
	unreachable       = "Failed to send messages"
	monthlyLimit      = "You have reached your monthly limit."
)

// Send pushes, unless it has a reply token that LINE takes.
func (a *adapter) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	messages, err := messagesOf(request.Unit)
	if err != nil {
		return nil, err
	}
	// A client holds its context, so each call needs its own.
	client, err := line.NewMessagingApiAPI(a.Account.Connection.Token(), line.WithEndpoint(a.Account.Connection.BaseURL()), line.WithHTTPClient(a.Client))
	if err != nil {
		return nil, units.Invalid("baseUrl is not a URL: " + err.Error())
	}
	client.WithContext(ctx)
	if token := a.takeReplyToken(request.Message); token != "" {
		response, replied, err := client.ReplyMessageWithHttpInfo(&line.ReplyMessageRequest{ReplyToken: token, Messages: messages, NotificationDisabled: request.Message.Silent}) //nolint:bodyclose // The SDK has.
		if err == nil {
			return partsOf(request, replied.SentMessages)
		} else if refused := refusalIn(response); refused.Message != invalidReplyToken {
			return nil, a.failureOf(refused, err)
		}
	}
	key := uuid.NewSHA1(uuid.NameSpaceURL, []byte(request.IdempotencyKey)).String()
	response, pushed, err := client.PushMessageWithHttpInfo(&line.PushMessageRequest{To: request.Message.Target.ID, Messages: messages, NotificationDisabled: request.Message.Silent}, key) //nolint:bodyclose // As above.
	if err == nil {
		return partsOf(request, pushed.SentMessages)
	}
	refused := refusalIn(response)
	if refused.status == http.StatusConflict {
		return partsOf(request, refused.SentMessages)
	}
	return nil, a.failureOf(refused, err)
}

func messagesOf(unit lifecycle.Unit) ([]line.MessageInterface, error) {
	switch content, err := units.Read(unit); {
	case err != nil:
		return nil, err
	case content.File == nil:
		return []line.MessageInterface{&line.TextMessage{Text: content.Text}}, nil
	case content.File.Kind == lifecycle.AttachmentImage && content.File.URL != "":
		return []line.MessageInterface{&line.ImageMessage{OriginalContentUrl: content.File.URL, PreviewImageUrl: content.File.URL}}, nil
	default:
		return nil, units.Invalid("LINE takes no upload; give an image by its URL, or put a link in the text")
	}
}

func (a *adapter) takeReplyToken(message lifecycle.Message) string {
	if message.Relation != nil {
		if token, held := a.replyTokens.LoadAndDelete(message.Relation.InboundMessageID); held {
			return token.(string)
		}
	}
	return ""
}

func partsOf(request lifecycle.SendRequest, sent []line.SentMessage) ([]lifecycle.Part, error) {
	if len(sent) == 0 {
		return nil, transport.Unanswered(transport.ErrNoID)
	}
	return []lifecycle.Part{{PlatformMessageID: sent[0].Id, Kind: request.Unit.Kind}}, nil
}

// refusal has no status unless LINE itself has answered.
type refusal struct {
	Message      string
	SentMessages []line.SentMessage
	status       int
}

func refusalIn(response *http.Response) (refused refusal) {
	if response != nil && json.NewDecoder(response.Body).Decode(&refused) == nil {
		refused.status = response.StatusCode
	}
	return refused
}

func (a *adapter) failureOf(refused refusal, err error) error {
	kind, token := transport.KindOfStatus(refused.status), a.Account.Connection.Token()
	switch {
	case kind == lifecycle.KindTransient:
		return transport.Unanswered(err, token)
	case refused.Message == unreachable:
		kind = lifecycle.KindNotFound
	case refused.Message == monthlyLimit:
		kind = lifecycle.KindPermission
	}
	return transport.Refused(kind, err, token)
}
