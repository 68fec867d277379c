// Package qatest is a small adapter for the QA channel that specs can bend: it sends
// each payload's text as one message. Start at [Channel].
package qatest

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

// Send is the shape of lifecycle.Adapter's method.
type Send = func(context.Context, lifecycle.SendRequest) ([]lifecycle.Part, error)

// Channel configures the adapter. Its zero value is correct, and at-most-once.
type Channel struct {
	Delivery    lifecycle.DeliveryCapabilities
	MaxAccounts int
	// Start is called for each instance, so what it keeps is lost in a crash. It
	// gives what to do when an account is opened.
	Start func() Open
}

// Open may change an account, and wrap its send. Closed, if not nil, is called
// when the account is closed.
type Open func(account *lifecycle.Account, send Send) (wrapped Send, closed func(), err error)

// Subject runs the adapter in this process.
func (c Channel) Subject() crashsim.Subject {
	return crashsim.InProcess(func() lifecycle.Channel {
		i := instance{Channel: c, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}}
		if c.Start != nil {
			i.open = c.Start()
		}
		return i
	})
}

type instance struct {
	Channel
	client *http.Client
	open   Open
}

func (i instance) Describe() lifecycle.Description {
	capabilities := lifecycle.Capabilities{Text: lifecycle.TextCapabilities{MaxLength: 2000}, Delivery: i.Delivery}
	return lifecycle.Description{Name: "qatest", Platform: "qa", Capabilities: capabilities, MaxAccounts: i.MaxAccounts}
}

func (i instance) Open(_ context.Context, account lifecycle.Account) (_ lifecycle.Adapter, err error) {
	a := adapter{send: func(ctx context.Context, r lifecycle.SendRequest) ([]lifecycle.Part, error) {
		return i.post(ctx, &account, r)
	}}
	if i.open != nil {
		a.send, a.closed, err = i.open(&account, a.send)
	}
	return a, err
}

type adapter struct {
	lifecycle.Unsupported
	send   Send
	closed func()
}

func (a adapter) Send(ctx context.Context, r lifecycle.SendRequest) ([]lifecycle.Part, error) {
	return a.send(ctx, r)
}

func (a adapter) Close(context.Context) error {
	if a.closed != nil {
		a.closed()
	}
	return nil
}

var kinds = map[int]lifecycle.FailureKind{
	400: lifecycle.KindInvalidPayload, 401: lifecycle.KindAuth, 403: lifecycle.KindPermission, 404: lifecycle.KindNotFound, 429: lifecycle.KindRateLimit,
}

func (i instance) post(ctx context.Context, account *lifecycle.Account, r lifecycle.SendRequest) ([]lifecycle.Part, error) {
	var payload lifecycle.Payload
	if err := json.Unmarshal(r.Unit.Payload, &payload); err != nil {
		return nil, err
	}
	fields := map[string]string{"chat": r.Message.Target.ID, "text": payload.Text}
	if i.Delivery.IdempotencyKey {
		fields["key"] = r.IdempotencyKey
	}
	body, _ := json.Marshal(fields)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, account.Connection.BaseURL()+"/v1/post", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+account.Connection.Token())
	response, err := i.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		ID, Error    string
		RetryAfterMs int64
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		return nil, err
	}
	if kind, refused := kinds[response.StatusCode]; refused {
		return nil, &lifecycle.Failure{Kind: kind, Sent: lifecycle.SentNo, Message: answer.Error, RetryAfterMs: answer.RetryAfterMs}
	} else if answer.ID == "" {
		return nil, &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentMaybe, Message: answer.Error}
	}
	return []lifecycle.Part{{PlatformMessageID: answer.ID}}, nil
}

// Wrapping makes a Start that wraps every account's send in the same way.
func Wrapping(wrap func(ctx context.Context, r lifecycle.SendRequest, send Send) ([]lifecycle.Part, error)) func() Open {
	return func() Open {
		return func(_ *lifecycle.Account, send Send) (Send, func(), error) {
			return func(ctx context.Context, r lifecycle.SendRequest) ([]lifecycle.Part, error) {
				return wrap(ctx, r, send)
			}, nil, nil
		}
	}
}
