package qqbotadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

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
	position atomic.Pointer[position]
	// settle lets Open return.
	settle func()
}

func (a *adapter) receive(ctx context.Context) error {
	stored, err := listen.LoadPosition[position](a.Account)
	if err != nil {
		return fmt.Errorf("reading the gateway session: %w", err)
	}
	settle, wait := listen.FirstSession()
	r := &receiver{adapter: a, settle: settle}
	r.position.Store(&stored)
	a.Loop(ctx, r.connect)
	if stored.Session == "" {
		wait(ctx)
	}
	return nil
}

func (r *receiver) connect(ctx context.Context) error {
	defer r.settle()
	var gateway struct{ URL string }
	if _, err := r.api.Do(ctx, transport.Call{Method: http.MethodGet, Path: "/gateway"}, &gateway); err != nil {
		return err
	}
	return listen.Socket{Client: r.Client, URL: gateway.URL, Silence: longestSilence}.Run(ctx, r.read)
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
			err = errors.Join(errReconnect, r.save(position{}))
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
		return conn.Send(ctx, object{"op": opHeartbeat, "d": r.position.Load().Seq})
	})
	if at := r.position.Load(); at.Session != "" {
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
	next := position{Session: r.position.Load().Session, Seq: f.Seq}
	switch f.Type {
	case "READY":
		next.Session = data.Session
	case "C2C_MESSAGE_CREATE", "GROUP_AT_MESSAGE_CREATE":
		if _, err := r.Account.Gateway.Inbound(ctx, data.event()); err != nil {
			return err
		}
	}
	return r.save(next)
}

func (r *receiver) save(at position) error {
	err := listen.SavePosition(r.Account, at)
	if err == nil {
		r.position.Store(&at)
		r.settle()
	}
	return err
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
