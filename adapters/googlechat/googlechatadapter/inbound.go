package googlechatadapter

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

type pushed struct {
	Type    string
	Space   struct{ Name, SpaceType, DisplayName string }
	Message message
}

func (a *adapter) receive(ctx context.Context) error {
	if err := a.Require("to receive from Google Chat", "projectNumber", "botUser"); err != nil {
		return err
	}
	a.keys = &transport.Keys{
		Source: a.at("https://www.googleapis.com", "/service_accounts/v1/jwk/"+chatAccount), Issuer: chatAccount, Audience: a.Account.Connection["projectNumber"],
	}
	return a.Webhook(ctx, a.takePush)
}

// takePush answers with an empty object, since Chat would post any message in the answer.
func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	var p pushed
	switch _, status := a.keys.Verify(ctx, push); {
	case status != http.StatusOK:
		return status, nil
	case json.Unmarshal(body, &p) != nil:
		return http.StatusBadRequest, nil
	case p.Type != "MESSAGE":
		return http.StatusOK, object{}
	default:
		return a.Pass(ctx, p.event(a.Account.Connection["botUser"])), object{}
	}
}

func (p pushed) event(self string) lifecycle.Event {
	m, target := p.Message, lifecycle.Target{Kind: lifecycle.TargetGroup, ID: p.Space.Name, Label: p.Space.DisplayName}
	if p.Space.SpaceType == "DIRECT_MESSAGE" {
		target.Kind = lifecycle.TargetDirect
	} else if target.ThreadID = m.thread(); target.ThreadID != "" {
		target.Kind = lifecycle.TargetThread
	}
	event := lifecycle.Event{Message: lifecycle.Message{
		ID: m.Name, Target: target, Payloads: []lifecycle.Payload{{Text: m.Text}},
		Sender: &lifecycle.Sender{ID: m.Sender.Name, Name: m.Sender.DisplayName, IsBot: m.Sender.Type == "BOT", IsSelf: m.Sender.Name == self},
	}}
	for _, annotation := range m.Annotations {
		event.Mentioned = event.Mentioned || annotation.UserMention.User.Name == self
	}
	return event
}
