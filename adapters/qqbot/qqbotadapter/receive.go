package qqbotadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const (
	opDispatch  = 0
	opHeartbeat = 1
	opIdentify  = 2
	opResume    = 6
	opReconnect = 7
	opInvalid   = 9
	opHello     = 10

	groupAndDirectIntent = 1 << 25
	// Each heartbeat is answered, and they are under a minute apart.
	longestSilence = 2 * time.Minute
)

// The codes with which QQ closes a socket whose session cannot be resumed.
const (
	closeBadSession, closeBadSeq = 4006, 4007
	closeDelisted, closeBanned   = 4914, 4915
)

var errReconnect = errors.New("QQ asks for a new connection")

// position is a session, and the last dispatch in it that the engine has answered.
type position struct {
	Session string `json:"session"`
	Seq     int64  `json:"seq"`
}

type frame struct {
	Op   int
	Seq  int64           `json:"s"`
	Type string          `json:"t"`
	Data json.RawMessage `json:"d"`
}

type receiver struct {
	*adapter
	position *listen.Position[position]
}

func (a *adapter) receive(ctx context.Context) (err error) {
	r := &receiver{adapter: a}
	if r.position, err = listen.OpenPosition[position](a.Account); err == nil {
		a.OnClose(listen.Resume(ctx, r.position, r.connect))
	}
	return err
}

func (r *receiver) connect(ctx context.Context) error {
	var gateway struct{ URL string }
	if _, err := r.api.Do(ctx, transport.Call{Method: http.MethodGet, Path: "/gateway"}, &gateway); err != nil {
		return err
	}
	err := listen.Socket{Client: r.Client, URL: gateway.URL, Silence: longestSilence}.Run(ctx, r.read)
	switch websocket.CloseStatus(err) {
	case closeBadSession, closeBadSeq:
		return errors.Join(err, r.position.Save(position{}))
	case closeDelisted, closeBanned:
		return fmt.Errorf("%w: QQ has delisted or banned the account %s: %w", listen.ErrForGood, r.Account.ID, err)
	default:
		return err
	}
}

func (r *receiver) read(ctx context.Context, conn *listen.Conn) (err error) {
	for err == nil {
		var f frame
		if err = conn.Next(ctx, &f); err != nil {
			break
		}
		switch f.Op {
		case opHello:
			err = r.greet(ctx, conn, f.Data)
		case opDispatch:
			err = r.dispatch(ctx, f)
		case opReconnect:
			err = errReconnect
		case opInvalid:
			err = errors.Join(errReconnect, r.position.Save(position{}))
		}
	}
	return err
}

func (r *receiver) greet(ctx context.Context, conn *listen.Conn, data json.RawMessage) error {
	var hello struct {
		Ms int64 `json:"heartbeat_interval"`
	}
	token, err := r.api.Credential.Token(ctx)
	if err := errors.Join(err, json.Unmarshal(data, &hello)); err != nil {
		return err
	}
	interval := max(time.Duration(hello.Ms)*time.Millisecond, time.Second)
	conn.Beat(ctx, interval, interval, func(ctx context.Context) error {
		return conn.Send(ctx, object{"op": opHeartbeat, "d": r.position.At().Seq})
	})
	if at := r.position.At(); at.Session != "" {
		return conn.Send(ctx, object{"op": opResume, "d": object{"token": "QQBot " + token, "session_id": at.Session, "seq": at.Seq}})
	}
	return conn.Send(ctx, object{"op": opIdentify, "d": object{"token": "QQBot " + token, "intents": groupAndDirectIntent, "shard": []int{0, 1}}})
}

// dispatch moves the position once the engine has answered.
func (r *receiver) dispatch(ctx context.Context, f frame) error {
	var data struct {
		message
		Session string `json:"session_id"`
	}
	// Events of other shapes are passed over.
	_ = json.Unmarshal(f.Data, &data)
	next := position{Session: r.position.At().Session, Seq: f.Seq}
	switch f.Type {
	case "READY":
		next.Session = data.Session
	case "C2C_MESSAGE_CREATE", "GROUP_AT_MESSAGE_CREATE":
		if _, err := r.Account.Gateway.Inbound(ctx, data.event()); err != nil {
			return err
		}
	}
	return r.position.Save(next)
}

type message struct {
	ID, Content string
	Group       string `json:"group_openid"`
	Author      struct {
		User   string `json:"user_openid"`
		Member string `json:"member_openid"`
		Bot    bool
	}
}

// event counts a group's message as a mention, since a bot gets no other.
func (m message) event() lifecycle.Event {
	target, sender := lifecycle.Target{Kind: lifecycle.TargetDirect, ID: m.Author.User}, m.Author.User
	if m.Group != "" {
		target, sender = lifecycle.Target{Kind: lifecycle.TargetGroup, ID: m.Group}, m.Author.Member
	}
	return lifecycle.Event{Mentioned: m.Group != "", Message: lifecycle.Message{
		ID: m.ID, Target: target, Sender: &lifecycle.Sender{ID: sender, IsBot: m.Author.Bot},
		Payloads: []lifecycle.Payload{{Text: strings.TrimSpace(m.Content)}},
	}}
}
