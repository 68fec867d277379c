package zalopersonaladapter

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/coder/websocket"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

const (
	// A frame starts with a version, a command of two bytes and a sub-command.
	headBytes                   = 4
	directMessage, groupMessage = 501, 521
	pingEvery                   = 3 * time.Minute
	// self stands for the account's own id.
	self = "0"
)

type message struct {
	MsgID, UIDFrom, IDTo, DName string
	// Content is an object for anything but text.
	Content  any
	Mentions []struct{ UID string }
}

func (a *adapter) listen(ctx context.Context) error {
	s, err := a.login(ctx)
	if err != nil {
		return err
	}
	socket := listen.Socket{Client: a.Client, URL: s.Sockets[0] + "?" + versioned().Encode(), Header: a.header}
	return socket.Run(ctx, func(ctx context.Context, conn *listen.Conn) error {
		conn.Beat(ctx, pingEvery, pingEvery, func(ctx context.Context) error {
			return conn.Write(ctx, websocket.MessageBinary, fmt.Appendf([]byte{1, 2, 0, 1}, `{"eventId":%d}`, time.Now().UnixMilli()))
		})
		for {
			frame, err := conn.Frame(ctx)
			if err != nil {
				return err
			}
			direct, group := messagesIn(frame)
			for _, m := range direct {
				a.Pass(ctx, a.eventOf(s, m, lifecycle.TargetDirect))
			}
			for _, m := range group {
				a.Pass(ctx, a.eventOf(s, m, lifecycle.TargetGroup))
			}
		}
	})
}

// messagesIn reads only a frame that is not encrypted, and passes over any other.
func messagesIn(frame []byte) (direct, group []message) {
	var outer struct{ Data string }
	var inner struct {
		Data struct{ Msgs, GroupMsgs []message }
	}
	if len(frame) < headBytes || !slices.Contains([]uint16{directMessage, groupMessage}, binary.LittleEndian.Uint16(frame[1:])) ||
		json.Unmarshal(frame[headBytes:], &outer) != nil || json.Unmarshal([]byte(outer.Data), &inner) != nil {
		return nil, nil
	}
	return inner.Data.Msgs, inner.Data.GroupMsgs
}

func (a *adapter) eventOf(s *session, m message, kind lifecycle.TargetKind) lifecycle.Event {
	text, isText := m.Content.(string)
	if !isText {
		return lifecycle.Event{Class: lifecycle.ClassIgnore}
	}
	target, sender := lifecycle.Target{Kind: kind, ID: m.IDTo}, &lifecycle.Sender{ID: m.UIDFrom, Name: m.DName, IsSelf: m.UIDFrom == self}
	if sender.IsSelf {
		sender.ID = s.UID
	} else if kind == lifecycle.TargetDirect {
		target.ID = m.UIDFrom
	}
	sender.IsBot = a.ListedAsBot(sender.ID)
	return lifecycle.Event{
		Mentioned: slices.Contains(m.Mentions, struct{ UID string }{s.UID}),
		Message:   lifecycle.Message{ID: m.MsgID, Target: target, Sender: sender, Payloads: []lifecycle.Payload{{Text: text}}},
	}
}
