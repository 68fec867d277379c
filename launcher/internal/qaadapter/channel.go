package qaadapter

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/conform/conform/lifecycle"
)

const (
	// The platform remembers a key for an hour.
	keyWindow  = 50 * time.Minute
	staleAfter = 10 * time.Minute
)

type channel struct{ transport http.RoundTripper }

// New makes a channel with connections of its own.
func New() lifecycle.Channel { return Over(&http.Transport{MaxIdleConnsPerHost: 256}) }

// Over makes a channel whose requests go by transport.
func Over(transport http.RoundTripper) lifecycle.Channel {
	return channel{transport}
}

func (channel) Describe() lifecycle.Description {
	return lifecycle.Description{Name: "builtin-qa", Platform: "qa", Capabilities: lifecycle.Capabilities{
		Text:        lifecycle.TextCapabilities{MaxLength: textLimit, Chunking: true, Markdown: true},
		Attachments: lifecycle.AttachmentCapabilities{Upload: true, RemoteURL: true, Voice: true},
		Cards:       true,
		Threads:     lifecycle.ThreadCapabilities{Reply: true, Quote: true, NativeThread: true},
		Live:        lifecycle.LiveCapabilities{Edit: true, Delete: true, NativeStream: true, Progress: true, StaleAfterMs: staleAfter.Milliseconds(), FreshOnNotFound: true},
		Delivery: lifecycle.DeliveryCapabilities{
			IdempotencyKey: true, IdempotencyWindowMs: keyWindow.Milliseconds(), Reconcile: true,
			RetryAfter: true, ReceiptRequired: true, Silent: true, Fallback: true, Hooks: true, Direct: true, Prepared: true,
		},
		Origin:  lifecycle.OriginNative,
		Receive: lifecycle.ReceiveCapabilities{AckPolicy: lifecycle.AckPolicy{Kind: lifecycle.AckManual}},
	}}
}

func (c channel) Open(ctx context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	a := &adapter{transport: c.transport, account: account, authorization: []string{"Bearer " + account.Connection.Token()}, stop: func() {}}
	if account.Receive {
		ctx, a.stop = context.WithCancel(ctx)
		go a.receive(ctx)
	}
	return a, nil
}

type adapter struct {
	lifecycle.Unsupported
	transport     http.RoundTripper
	account       lifecycle.Account
	authorization []string
	stop          func()
}

func (a *adapter) Close(context.Context) error {
	a.stop()
	return nil
}

// Deliver is a prepared dispatcher: it hands its final to the send context.
func (a *adapter) Deliver(ctx context.Context, request lifecycle.DeliverRequest) ([]lifecycle.Part, error) {
	receipt, err := a.account.Gateway.Submit(ctx, request.Message)
	if err != nil {
		failure := *lifecycle.FailureOf(err)
		failure.Parts = receipt.Parts
		return nil, &failure
	}
	return receipt.Parts, nil
}

// The channel has no local effects, so its hooks check what the engine promises of them.
func (*adapter) AfterSendSuccess(_ context.Context, request lifecycle.HookRequest) error {
	if len(request.Receipt.Parts) == 0 {
		return errors.New("a hook ran before anything had landed")
	}
	return nil
}

func (a *adapter) AfterCommit(ctx context.Context, request lifecycle.HookRequest) error {
	return a.AfterSendSuccess(ctx, request)
}

var refusalKinds = map[int]lifecycle.FailureKind{
	http.StatusBadRequest: lifecycle.KindInvalidPayload, http.StatusUnauthorized: lifecycle.KindAuth,
	http.StatusForbidden: lifecycle.KindPermission, http.StatusNotFound: lifecycle.KindNotFound,
	http.StatusTooManyRequests: lifecycle.KindRateLimit, http.StatusConflict: lifecycle.KindConflict,
}

// answer holds the fields of all of the platform's answers.
type answer struct {
	message
	Messages     []message `json:"messages"`
	Events       []event   `json:"events"`
	More         bool      `json:"more"`
	Error        string    `json:"error"`
	RetryAfterMs int64     `json:"retryAfterMs"`
}

type message struct {
	ID       string   `json:"id"`
	Sender   string   `json:"sender"`
	FromBot  bool     `json:"fromBot"`
	Text     string   `json:"text"`
	Mentions []string `json:"mentions"`
	Thread   string   `json:"thread"`
	ReplyTo  string   `json:"replyTo"`
	Metadata metadata `json:"metadata"`
}

type metadata struct {
	Key    string          `json:"key"`
	Origin json.RawMessage `json:"origin,omitempty"`
}

// UnmarshalJSON takes what it can, since anyone may have written the metadata.
func (m *metadata) UnmarshalJSON(data []byte) error {
	type plain metadata
	_ = json.Unmarshal(data, (*plain)(m))
	return nil
}

func (a *adapter) call(ctx context.Context, method string, params any) (answer, *lifecycle.Failure) {
	body, err := json.Marshal(params)
	if err != nil {
		return answer{}, invalid(err)
	}
	return a.request(ctx, method, "application/json", bytes.NewReader(body))
}

func (a *adapter) request(ctx context.Context, path, contentType string, body io.Reader) (got answer, _ *lifecycle.Failure) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.account.Connection.BaseURL()+"/v1/"+path, body)
	if err != nil {
		return got, invalid(err)
	}
	request.Header["Authorization"], request.Header["Content-Type"] = a.authorization, []string{contentType}
	response, err := a.transport.RoundTrip(request)
	if err != nil {
		return got, unanswered(err.Error())
	}
	defer response.Body.Close()
	data := make([]byte, max(0, response.ContentLength))
	if _, err = io.ReadFull(response.Body, data); err == nil {
		_, err = json.Parse(data, &got, json.ZeroCopy)
	}
	if err != nil {
		return got, unanswered(response.Status + ": " + err.Error())
	}
	if kind, refused := refusalKinds[response.StatusCode]; refused {
		return got, &lifecycle.Failure{Kind: kind, Sent: lifecycle.SentNo, Message: got.Error, RetryAfterMs: got.RetryAfterMs}
	} else if response.StatusCode != http.StatusOK {
		return got, unanswered(got.Error)
	}
	return got, nil
}

func invalid(err error) *lifecycle.Failure {
	return &lifecycle.Failure{Kind: lifecycle.KindInvalidPayload, Sent: lifecycle.SentNo, Message: err.Error()}
}

func unanswered(message string) *lifecycle.Failure {
	return &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentMaybe, Message: message}
}
