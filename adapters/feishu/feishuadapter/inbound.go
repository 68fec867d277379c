package feishuadapter

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

type user struct {
	ID string `json:"open_id"`
}

type envelope struct {
	// Challenge is set when Feishu checks a webhook's address.
	Challenge string
	Header    struct {
		Type string `json:"event_type"`
	}
	Event struct {
		Sender struct {
			User user   `json:"sender_id"`
			Type string `json:"sender_type"`
		}
		Message struct {
			place
			ChatType string `json:"chat_type"`
			Content  string
			Mentions []struct {
				Key, Name string
				User      user `json:"id"`
			}
		}
	}
}

func (a *adapter) receive(ctx context.Context) error {
	if err := a.Require("to receive from Feishu", "botOpenId"); err != nil {
		return err
	} else if !listen.WantsWebhook(a.Account) {
		a.Loop(ctx, a.connect)
		return nil
	} else if err := a.Require("to take Feishu's pushes", "encryptKey"); err != nil {
		return err
	}
	return a.Webhook(ctx, a.takePush)
}

// eventOf names a message by its own id, since one that comes again may have another event_id.
func (a *adapter) eventOf(e envelope) lifecycle.Event {
	if e.Header.Type != "im.message.receive_v1" {
		return lifecycle.Event{Class: lifecycle.ClassIgnore}
	}
	m, sender := e.Event.Message, e.Event.Sender
	var content struct{ Text string }
	_ = json.Unmarshal([]byte(m.Content), &content)
	var names []string
	mentioned := false
	// The last goes first, so that @_user_1 is not found in @_user_10.
	for _, mention := range slices.Backward(m.Mentions) {
		names, mentioned = append(names, mention.Key, "@"+mention.Name), mentioned || mention.User.ID == a.Account.Connection["botOpenId"]
	}
	target := lifecycle.Target{Kind: lifecycle.TargetGroup, ID: m.Chat, ThreadID: m.thread()}
	if m.ChatType == "p2p" {
		target.Kind = lifecycle.TargetDirect
	} else if target.ThreadID != "" {
		target.Kind, target.ParentID = lifecycle.TargetThread, m.Chat
	}
	return lifecycle.Event{Mentioned: mentioned, Message: lifecycle.Message{
		ID: m.ID, Target: target, Sender: &lifecycle.Sender{ID: sender.User.ID, IsBot: sender.Type != "user"},
		Payloads: []lifecycle.Payload{{Text: strings.NewReplacer(names...).Replace(content.Text)}},
	}}
}
