package fakeplatforms

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// maxQueuedFrames is how far a client may fall behind before its socket is dropped.
const maxQueuedFrames = 4 * Retained

// line is the wire under a Socket. It writes from a queue, so that a client which stops
// reading never holds up a world.
type line struct {
	cut  context.CancelFunc
	done chan struct{}

	mu     sync.Mutex
	queued []outgoing
	more   chan struct{}
}

// outgoing is a frame, a close with a code, or a drop.
type outgoing struct {
	frame  []byte
	code   int
	reason string
	drop   bool
}

func (l *line) queue(next outgoing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queued = append(l.queued, next); len(l.queued) > maxQueuedFrames {
		l.cut()
	}
	select {
	case l.more <- struct{}{}:
	default:
	}
}

func (l *line) take() (queued []outgoing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queued, l.queued = l.queued, nil
	return queued
}

func (l *line) write(ctx context.Context, conn *websocket.Conn, pingEvery time.Duration) {
	defer l.cut()
	pings := time.Tick(pingEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-pings:
			go func() { _ = conn.Ping(ctx) }()
		case <-l.more:
		}
		for _, next := range l.take() {
			if next.code != 0 {
				_ = conn.Close(websocket.StatusCode(next.code), next.reason)
			}
			if next.code != 0 || next.drop || conn.Write(ctx, websocket.MessageText, next.frame) != nil {
				return
			}
		}
	}
}

// serveSocket upgrades a request, and reads from it until it ends.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request, socket *Socket) {
	ctx, cut := context.WithCancel(context.Background())
	l := &line{cut: cut, done: make(chan struct{}), more: make(chan struct{}, 1)}
	socket.line = l
	// The listener loses sight of the connection at the upgrade.
	s.lines.Store(l, nil)
	defer func() { cut(); s.lines.Delete(l); close(l.done) }()
	// Clients name the real platform as their origin.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	go l.write(ctx, conn, socket.dialect.PingEvery)

	socket.locked(func() { socket.dialect.Opened(socket) })
	for {
		_, frame, err := conn.Read(ctx)
		if err != nil {
			socket.ended(int(websocket.CloseStatus(err)))
			return
		}
		if socket.Account == nil && socket.dialect.Login != nil {
			socket.Account = s.account(socket.dialect.Login(frame))
		}
		socket.locked(func() { socket.dialect.Received(socket, frame) })
	}
}

// cutLines drops every WebSocket, and waits until none can still be read.
func (s *Server) cutLines() {
	for l := range s.lines.Range {
		l.(*line).cut()
	}
	for l := range s.lines.Range {
		l.(*line).cut()
		<-l.(*line).done
	}
}
