package tlonadapter

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/lifecycle"
)

// update is what either agent says of a message.
type update struct {
	Whom, Nest, ID string
	Response       struct {
		Add   entry
		Reply struct {
			ID    string
			Delta struct{ Add entry }
		}
		Post struct {
			ID     string
			Change struct {
				Set   entry
				Reply struct {
					ID     string
					Change struct{ Set entry } `json:"r-reply"`
				}
			} `json:"r-post"`
		}
	}
}

// listen reads a channel whose name outlives a restart, and so do the events that wait on it.
func (a *adapter) listen(ctx context.Context) error {
	channel := lifecycle.WriteKey(a.Account.ID, "events")
	err := a.read(ctx, channel, func(id string, r response) (bool, error) {
		if r.Response == "quit" || r.Err != "" {
			return false, errors.Join(errors.New("a subscription has ended"), a.act(ctx, channel, object{"id": 0, "action": "delete"}))
		}
		if event, isMessage := a.eventOf(r.JSON); isMessage {
			if _, err := a.Account.Gateway.Inbound(ctx, event); err != nil {
				return false, err
			}
		}
		number, _ := strconv.Atoi(id)
		return false, a.act(ctx, channel, object{"id": 0, "action": "ack", "event-id": number})
	})
	if !errors.Is(err, errNoChannel) {
		return err
	}
	return a.act(ctx, channel,
		object{"id": 1, "action": "subscribe", "ship": a.ship[1:], "app": "chat", "path": "/v3"},
		object{"id": 2, "action": "subscribe", "ship": a.ship[1:], "app": "channels", "path": "/v2"})
}

func (u update) message() (id string, target lifecycle.Target, e entry) {
	switch r, post := u.Response, u.Response.Post; {
	case r.Reply.ID != "":
		return r.Reply.ID, lifecycle.Target{Kind: lifecycle.TargetDirect, ID: u.Whom, ThreadID: u.ID}, r.Reply.Delta.Add
	case isDirect(u.Whom):
		return u.ID, lifecycle.Target{Kind: lifecycle.TargetDirect, ID: u.Whom}, r.Add
	case post.Change.Reply.ID != "":
		thread := lifecycle.Target{Kind: lifecycle.TargetThread, ID: u.Nest, ParentID: u.Nest, ThreadID: undotted(post.ID)}
		return undotted(post.Change.Reply.ID), thread, post.Change.Reply.Change.Set
	default:
		return undotted(post.ID), lifecycle.Target{Kind: lifecycle.TargetChannel, ID: u.Nest}, post.Change.Set
	}
}

func (a *adapter) eventOf(fact json.RawMessage) (event lifecycle.Event, isMessage bool) {
	var u update
	if json.Unmarshal(fact, &u) != nil {
		return event, false
	}
	id, target, e := u.message()
	m := e.memo()
	if m == nil {
		return event, false
	}
	var story reading
	story.read(m.Content)
	_, followed := a.threads.Get(target.ThreadID)
	event.Mentioned = followed || slices.Contains(story.ships, a.ship)
	if e.Revision != "" && e.Revision != "0" {
		event.Class = lifecycle.ClassEdit
	}
	_, hasProfile := m.Author.(object)
	event.Message = lifecycle.Message{
		ID: id, Target: target, Timestamp: lifecycle.Millis(m.Sent), Payloads: []lifecycle.Payload{{Text: strings.TrimSpace(story.String())}},
		Sender: &lifecycle.Sender{ID: m.ship(), IsBot: hasProfile || a.ListedAsBot(m.ship()), IsSelf: m.ship() == a.ship},
	}
	return event, true
}
