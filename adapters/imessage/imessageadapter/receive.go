package imessageadapter

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/state"
	"github.com/conform/conform/lifecycle"
)

const (
	// backlog is how many rows may wait for the engine before the adapter stops reading.
	backlog = 1024
	// beforeAll is the position in an empty database, since imsg takes 0 for "from now".
	beforeAll = -1
)

var errWatchEnded = errors.New("imsg has ended the watch")

// row is a message in the Mac's database.
type row struct {
	ID          int64
	GUID, Text  string
	Sender      string
	ChatID      json.Number `json:"chat_id"`
	IsGroup     bool        `json:"is_group"`
	IsFromMe    bool        `json:"is_from_me"`
	Destination string      `json:"destination_caller_id"`
	ReplyTo     string      `json:"thread_originator_guid"`
	CreatedAt   time.Time   `json:"created_at"`
}

// receiver passes rows on one at a time, so the last that was answered is safe.
type receiver struct {
	*adapter
	life   context.Context
	echoes *state.Recent[time.Time]
	rows   chan row
	// position is the rowid of that last one, or 0 before the first watch. next has been taken
	// from rows, and not yet answered.
	position *listen.Position[int64]
	next     *row
}

func (a *adapter) receive(ctx context.Context) error {
	position, err := listen.OpenPosition[int64](a.Account)
	if err != nil {
		return err
	}
	echoes, err := state.OpenRecent[time.Time](a.Account, "echoes")
	if err != nil {
		return err
	}
	life, end := context.WithCancel(ctx)
	a.OnClose(end)
	r := &receiver{adapter: a, life: life, position: position, echoes: echoes, rows: make(chan row, backlog)}
	a.receiver = r
	a.Loop(ctx, r.pass)
	a.Loop(ctx, func(ctx context.Context) error { return a.link.Hold(ctx, r.watch) })
	return nil
}

// watch stores a position before the first one starts, or a crash would lose what it had seen.
func (r *receiver) watch(ctx context.Context, conn *connection) error {
	if r.position.At() == 0 {
		newest, err := newestRow(ctx, conn)
		if err == nil {
			err = r.position.Save(newest)
		}
		if err != nil {
			return err
		}
	}
	return call(ctx, conn, "watch.subscribe", object{"since_rowid": r.position.At()}, new(object))
}

func newestRow(ctx context.Context, conn *connection) (int64, error) {
	var list struct{ Chats, Messages []struct{ ID int64 } }
	if err := call(ctx, conn, "chats.list", object{"limit": 1}, &list); err != nil || len(list.Chats) == 0 {
		return beforeAll, err
	}
	if err := call(ctx, conn, "messages.history", object{"chat_id": list.Chats[0].ID, "limit": 1}, &list); err != nil || len(list.Messages) == 0 {
		return beforeAll, err
	}
	return list.Messages[0].ID, nil
}

func (a *adapter) hear(conn *connection, line string) {
	var notification struct {
		Method string
		Params struct{ Message row }
	}
	switch r := a.receiver; {
	case r == nil || json.Unmarshal([]byte(line), &notification) != nil:
	case notification.Method == "error":
		conn.End(errWatchEnded)
	case notification.Method == "message":
		select {
		case r.rows <- notification.Params.Message:
		case <-r.life.Done():
		}
	}
}

// pass gives the engine one row. A new watch may repeat those that were still waiting.
func (r *receiver) pass(ctx context.Context) error {
	if r.next == nil {
		select {
		case next := <-r.rows:
			r.next = &next
		case <-ctx.Done():
			return nil
		}
	}
	if r.next.ID > r.position.At() {
		if _, err := r.Account.Gateway.Inbound(ctx, r.normalize(*r.next)); err != nil {
			return err
		}
		if err := r.position.Save(r.next.ID); err != nil {
			return err
		}
	}
	r.next = nil
	return nil
}

func (r *receiver) normalize(m row) lifecycle.Event {
	self := m.IsFromMe || r.isReflection(m)
	message := lifecycle.Message{
		ID:        m.GUID,
		Target:    lifecycle.Target{Kind: lifecycle.TargetDirect, ID: m.ChatID.String()},
		Sender:    &lifecycle.Sender{ID: m.Sender, IsSelf: self, IsBot: self || r.ListedAsBot(m.Sender)},
		Payloads:  []lifecycle.Payload{{Text: m.Text}},
		Timestamp: lifecycle.MillisOf(m.CreatedAt),
	}
	if m.IsGroup {
		message.Target.Kind = lifecycle.TargetGroup
	}
	if m.ReplyTo != "" {
		message.Relation = &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: m.ReplyTo}
	}
	return lifecycle.Event{Message: message, Class: lifecycle.ClassMessage}
}
