package discordadapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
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
	intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages | discordgo.IntentMessageContent
	// maxFrame has room for a large guild.
	maxFrame     = 64 << 20
	helloTimeout = 30 * time.Second
)

// link is one socket to the gateway.
type link struct {
	*receiver
	conn *websocket.Conn
	// unanswered says that the last heartbeat waits for its acknowledgement.
	unanswered atomic.Bool
}

// connect takes events over one socket, until it breaks.
func (r *receiver) connect(ctx context.Context) error {
	address := r.position.URL
	if address == "" {
		var gateway struct{ URL string }
		if err := r.do(ctx, call{method: http.MethodGet, path: []string{"gateway"}}, &gateway); err != nil {
			return r.failure(err)
		}
		address = gateway.URL
	}
	//nolint:bodyclose // Dial owns the response.
	conn, _, err := websocket.Dial(ctx, address+"?encoding=json&v="+apiVersion, &websocket.DialOptions{HTTPClient: r.api.Client})
	if err != nil {
		// The session's own host may be gone, and the common one can resume it too.
		r.position.URL = ""
		return err
	}
	// An orderly close would end the session, and lose what is written until the next start.
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxFrame)
	err = (&link{receiver: r, conn: conn}).run(ctx)
	switch websocket.CloseStatus(err) {
	case 4007, 4009:
		return errors.Join(err, r.save(position{}))
	case 4004, 4010, 4011, 4012, 4013, 4014:
		slog.Error("Discord has refused the bot for good: check its token and its message content intent", "account", r.account.ID, "cause", err)
		r.settle()
		<-ctx.Done()
	}
	return err
}

func (l *link) run(ctx context.Context) error {
	interval, err := l.greet(ctx)
	if err != nil {
		return err
	}
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	beating.Go(func() { l.beat(ctx, interval); cancel() })
	for {
		var frame discordgo.Event
		if err := wsjson.Read(ctx, l.conn, &frame); err != nil {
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
	if err := wsjson.Read(ctx, l.conn, &hello); err != nil {
		return 0, err
	}
	if hello.Op != opHello || hello.D.IntervalMs < 1 {
		return 0, fmt.Errorf("the gateway began with opcode %d, and gave no heartbeat interval", hello.Op)
	}
	interval, token := time.Duration(hello.D.IntervalMs)*time.Millisecond, l.account.Connection.Token()
	if at := l.position; at.Session != "" {
		return interval, l.send(ctx, opResume, map[string]any{"token": token, "session_id": at.Session, "seq": at.Seq})
	}
	properties := map[string]string{"os": runtime.GOOS, "browser": "conform", "device": "conform"}
	return interval, l.send(ctx, opIdentify, map[string]any{"token": token, "intents": intents, "properties": properties})
}

func (l *link) send(ctx context.Context, op int, data any) error {
	return wsjson.Write(ctx, l.conn, map[string]any{"op": op, "d": data})
}

// beat returns when the gateway has stopped answering.
func (l *link) beat(ctx context.Context, interval time.Duration) {
	for wait := rand.N(interval); ; wait = interval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if l.unanswered.Swap(true) || l.send(ctx, opHeartbeat, l.lastSeq.Load()) != nil {
			return
		}
	}
}

func (l *link) take(ctx context.Context, frame discordgo.Event) error {
	switch frame.Operation {
	case opDispatch:
		return l.dispatch(ctx, frame)
	case opHeartbeat:
		return l.send(ctx, opHeartbeat, l.lastSeq.Load())
	case opHeartbeatAck:
		l.unanswered.Store(false)
	case opReconnect:
		return errors.New("the gateway asked for a new connection")
	case opInvalidSession:
		var resumable bool
		if json.Unmarshal(frame.RawData, &resumable) == nil && resumable {
			return errors.New("the gateway asked for the session to be resumed")
		}
		return errors.Join(errors.New("the gateway has dropped the session"), l.save(position{}))
	}
	return nil
}
