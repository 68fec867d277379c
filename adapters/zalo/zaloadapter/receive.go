package zaloadapter

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

type message struct {
	ID   string `json:"message_id"`
	Date int64
	Text string
	From struct {
		ID    string
		Name  string `json:"display_name"`
		IsBot bool   `json:"is_bot"`
	}
	Chat struct {
		ID   string
		Type string `json:"chat_type"`
	}
}

// update is the answer to a poll, and the body of a push.
type update struct {
	Result struct {
		Name    string `json:"event_name"`
		Message message
	}
}

func (u update) event() lifecycle.Event {
	if u.Result.Name != "message.text.received" {
		return lifecycle.Event{Class: lifecycle.ClassIgnore}
	}
	m := u.Result.Message
	inGroup, target := m.Chat.Type == "GROUP", lifecycle.Target{Kind: lifecycle.TargetDirect, ID: m.Chat.ID}
	if inGroup {
		target.Kind = lifecycle.TargetGroup
	}
	// Of a group's messages a bot gets only those that are addressed to it.
	return lifecycle.Event{Mentioned: inGroup, Message: lifecycle.Message{
		ID: m.ID, Target: target, Timestamp: lifecycle.Millis(m.Date),
		Sender:   &lifecycle.Sender{ID: m.From.ID, Name: m.From.Name, IsBot: m.From.IsBot},
		Payloads: []lifecycle.Payload{{Text: m.Text}},
	}}
}

func (a *adapter) receive(ctx context.Context) error {
	if !listen.WantsWebhook(a.Account) {
		a.Loop(ctx, a.poll)
		return nil
	}
	if err := a.Require("to take Zalo's pushes", "webhookSecret"); err != nil {
		return err
	}
	return a.Webhook(ctx, a.takePush)
}

func (a *adapter) poll(ctx context.Context) error {
	var polled update
	answer, err := a.api.Do(ctx, transport.Call{Path: "/getUpdates", JSON: map[string]string{"timeout": "30"}}, &polled)
	if verdictOf(answer).Code == http.StatusRequestTimeout {
		return nil
	} else if err == nil {
		_, err = a.Account.Gateway.Inbound(ctx, polled.event())
	}
	return err
}

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	var pushed update
	if !transport.Proves(push.Header.Get("X-Bot-Api-Secret-Token"), a.Account.Connection["webhookSecret"]) {
		return http.StatusUnauthorized, nil
	} else if json.Unmarshal(body, &pushed) != nil {
		return http.StatusBadRequest, nil
	}
	return a.Pass(ctx, pushed.event()), nil
}
