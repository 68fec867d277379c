package discordadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/coder/websocket"

	"github.com/conform/conform/adapters/listen"
)

// The opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

const (
	intents      = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages | discordgo.IntentMessageContent
	helloTimeout = 30 * time.Second
)

// link is one socket to the gateway.
type link struct {
	*receiver
	conn *listen.Conn
	// unanswered says that the last heartbeat waits for its acknowledgement.
	unanswered atomic.Bool
}

// connect takes events over one socket, until it breaks.
func (r *receiver) connect(ctx context.Context) error {
	at := r.position.At()
	address := at.URL
	if address == "" {
		var gateway struct{ URL string }
		if err := r.do(ctx, call{method: http.MethodGet, path: []string{"gateway"}}, &gateway); err != nil {
			return r.failure(err)
		}
		address = gateway.URL
	}
	l := &link{receiver: r}
	err := listen.Socket{Client: r.Client, URL: address + "?encoding=json&v=" + apiVersion}.Run(ctx, l.run)
	if l.conn == nil && at.URL != "" {
		// The session's own host may be gone, and the common one can resume it too.
		at.URL = ""
		return errors.Join(err, r.position.Save(at))
	}
	switch websocket.CloseStatus(err) {
	case 4007, 4009:
		return errors.Join(err, r.position.Save(position{}))
	case 4004, 4010, 4011, 4012, 4013, 4014:
		return fmt.Errorf("%w: check the token and the message content intent of the account %s: %w", listen.ErrForGood, r.Account.ID, err)
	}
	return err
}

func (l *link) run(ctx context.Context, conn *listen.Conn) error {
	l.conn = conn
	interval, err := l.greet(ctx)
	if err != nil {
		return err
	}
	conn.Beat(ctx, rand.N(interval), interval, l.beat)
	for {
		var frame discordgo.Event
		if err := l.conn.Next(ctx, &frame); err != nil {
			return err
		}
		if err := l.take(ctx, frame); err != nil {
			return err
		}
	}
}

// greet answers the gateway's hello, and gives the time between heartbeats.
func (l *link) greet(ctx context.Context) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	var hello struct {
		Op int
		D  struct {
			IntervalMs float64 `json:"heartbeat_interval"`
		}
	}
	if err := l.conn.Next(ctx, &hello); err != nil {
		return 0, err
	}
	if hello.Op != opHello || hello.D.IntervalMs < 1 {
		return 0, fmt.Errorf("the gateway began with opcode %d, and gave no heartbeat interval", hello.Op)
	}
	interval, token := time.Duration(hello.D.IntervalMs)*time.Millisecond, l.Account.Connection.Token()
	if at := l.position.At(); at.Session != "" {
		return interval, l.send(ctx, opResume, map[string]any{"token": token, "session_id": at.Session, "seq": at.Seq})
	}
	properties := map[string]string{"os": runtime.GOOS, "browser": "conform", "device": "conform"}
	return interval, l.send(ctx, opIdentify, map[string]any{"token": token, "intents": intents, "properties": properties})
}

func (l *link) send(ctx context.Context, op int, data any) error {
	return l.conn.Send(ctx, map[string]any{"op": op, "d": data})
}

func (l *link) beat(ctx context.Context) error {
	if l.unanswered.Swap(true) {
		return errors.New("the gateway has stopped answering heartbeats")
	}
	return l.send(ctx, opHeartbeat, l.position.At().Seq)
}

func (l *link) take(ctx context.Context, frame discordgo.Event) error {
	switch frame.Operation {
	case opDispatch:
		return l.dispatch(ctx, frame)
	case opHeartbeat:
		return l.send(ctx, opHeartbeat, l.position.At().Seq)
	case opHeartbeatAck:
		l.unanswered.Store(false)
	case opReconnect:
		return errors.New("the gateway asked for a new connection")
	case opInvalidSession:
		var resumable bool
		if json.Unmarshal(frame.RawData, &resumable) == nil && resumable {
			return errors.New("the gateway asked for the session to be resumed")
		}
		return errors.Join(errors.New("the gateway has dropped the session"), l.position.Save(position{}))
	}
	return nil
}
