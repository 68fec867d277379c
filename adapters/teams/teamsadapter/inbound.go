package teamsadapter

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/conform/conform/lifecycle"
)

type pushed struct {
	Type, ID, ServiceURL, Text string
	From, Recipient            struct{ ID, Name string }
	Conversation               struct{ ID, ConversationType string }
	ChannelData                struct{ EventType string }
	Entities                   []struct {
		Type, Text string
		Mentioned  struct{ ID string }
	}
}

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	claims, status := a.keys.Verify(ctx, push)
	var p pushed
	switch {
	case status != http.StatusOK:
		return status, nil
	case json.Unmarshal(body, &p) != nil:
		return http.StatusBadRequest, nil
	case claims["serviceurl"] != p.ServiceURL:
		return http.StatusUnauthorized, nil
	case p.Type == "message":
		return a.Pass(ctx, p.event(lifecycle.ClassMessage)), nil
	case p.Type == "messageUpdate" && p.ChannelData.EventType == "editMessage":
		return a.Pass(ctx, p.event(lifecycle.ClassEdit)), nil
	default:
		return http.StatusOK, nil
	}
}

func (p pushed) event(class lifecycle.Class) lifecycle.Event {
	event := lifecycle.Event{Class: class}
	for _, entity := range p.Entities {
		if entity.Type == "mention" && entity.Mentioned.ID == p.Recipient.ID {
			event.Mentioned, p.Text = true, strings.TrimSpace(strings.Replace(p.Text, entity.Text, "", 1))
		}
	}
	event.Message = lifecycle.Message{
		ID: p.ID, Target: p.target(), Sender: &lifecycle.Sender{ID: p.From.ID, Name: p.From.Name}, Payloads: []lifecycle.Payload{{Text: p.Text}},
	}
	return event
}

// target keeps the thread of a message that starts one, since an answer without it would start another.
func (p pushed) target() lifecycle.Target {
	switch chat, thread, _ := strings.Cut(p.Conversation.ID, threadMark); {
	case p.Conversation.ConversationType == "personal":
		return lifecycle.Target{Kind: lifecycle.TargetDirect, ID: chat}
	case thread != "":
		return lifecycle.Target{Kind: lifecycle.TargetThread, ID: chat, ThreadID: thread}
	default:
		return lifecycle.Target{Kind: lifecycle.TargetGroup, ID: chat}
	}
}
