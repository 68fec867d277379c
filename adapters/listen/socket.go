package listen

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// maxFrameBytes has room for the state of a large community, which some platforms send whole.
const maxFrameBytes = 64 << 20

var errSilent = errors.New("the socket has gone silent")

// Socket is how to open a WebSocket. To reconnect, call Run in the round of a [Loop].
type Socket struct {
	Client *http.Client
	URL    string
	Header http.Header
	// Silence, if set, is how long the handshake or a read may go with no frame and no ping.
	Silence time.Duration
}

// Conn is one connection of a Socket.
type Conn struct {
	*websocket.Conn
	silence  time.Duration
	watchdog *time.Timer
	hangUp   context.CancelCauseFunc
	beating  sync.WaitGroup
}

// Run connects, and calls session. It then drops the connection with no close frame, which
// on some platforms would end what the next connection is to resume.
func (s Socket) Run(ctx context.Context, session func(context.Context, *Conn) error) (err error) {
	ctx, hangUp := context.WithCancelCause(ctx)
	c := &Conn{silence: s.Silence, hangUp: hangUp, watchdog: time.AfterFunc(time.Hour, func() { hangUp(errSilent) })}
	defer c.beating.Wait()
	defer hangUp(nil)

	c.watch()
	c.Conn, _, err = websocket.Dial(ctx, s.URL, &websocket.DialOptions{ //nolint:bodyclose // Dial closes it.
		HTTPClient: s.Client, HTTPHeader: s.Header,
		OnPingReceived: func(context.Context, []byte) bool { c.watch(); return true },
	})
	if c.watchdog.Stop(); err != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	defer func() { _ = c.CloseNow() }()
	c.SetReadLimit(maxFrameBytes)
	return errors.Join(session(ctx, c), context.Cause(ctx))
}

func (c *Conn) watch() {
	if c.silence > 0 {
		c.watchdog.Reset(c.silence)
	}
}

// Frame waits for the next frame, of text or binary.
func (c *Conn) Frame(ctx context.Context) ([]byte, error) {
	c.watch()
	defer c.watchdog.Stop()
	_, frame, err := c.Read(ctx)
	return frame, err
}

// Next decodes the next frame as JSON.
func (c *Conn) Next(ctx context.Context, into any) error {
	frame, err := c.Frame(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(frame, into)
}

// Send writes a value as JSON.
func (c *Conn) Send(ctx context.Context, value any) error { return wsjson.Write(ctx, c.Conn, value) }

// Beat calls beat after first and then at each interval, for as long as the session's ctx
// lasts. An error ends the connection.
func (c *Conn) Beat(ctx context.Context, first, interval time.Duration, beat func(context.Context) error) {
	c.beating.Go(func() {
		for wait := first; ; wait = interval {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if err := beat(ctx); err != nil {
				c.hangUp(err)
			}
		}
	})
}
