package fakeplatforms

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// While a server's sockets have more than maxUnsentBytes waiting for their clients, one that has
// more than spareUnsentBytes is dropped. A frame weighs frameWeight beside its bytes.
const (
	maxUnsentBytes   = 128 << 20
	spareUnsentBytes = 128 << 10
	frameWeight      = 64
)

// carrier is a connection that takes whole frames: a WebSocket, an event stream, or lines on TCP.
type carrier interface {
	// read gives the next frame or, at the end, the client's close code or -1.
	read(ctx context.Context) (frame []byte, code int, err error)
	write(ctx context.Context, frame []byte) error
	ping(ctx context.Context)
	// goodbye is what the server says before it closes in good order.
	goodbye(code int, reason string)
	hangUp(reset bool)
}

// line is the wire under a Socket. It writes from a queue, so that a client which stops
// reading never holds up a world.
type line struct {
	ctx  context.Context
	cut  context.CancelFunc
	done chan struct{}

	mu     sync.Mutex
	queued []outgoing
	// unsent is the weight of what is queued or being written, and allUnsent that of the server's lines.
	unsent    int64
	allUnsent *atomic.Int64
	// ending says that the last of the queue ends the connection.
	ending bool
	more   chan struct{}
}

// outgoing is a frame, or the end: a close with a code, a bare close, or a reset.
type outgoing struct {
	frame      []byte
	end, reset bool
	code       int
	reason     string
}

// newLine makes a line that cutLines will find. The listener loses sight of its connection.
func (s *Server) newLine() *line {
	ctx, cut := context.WithCancel(context.Background())
	l := &line{ctx: ctx, cut: cut, done: make(chan struct{}), more: make(chan struct{}, 1), allUnsent: &s.unsent}
	s.lines.Store(l, nil)
	return l
}

func (s *Server) forget(l *line) {
	l.cut()
	l.mu.Lock()
	l.owe(-l.unsent)
	l.queued = nil
	l.mu.Unlock()
	s.lines.Delete(l)
	close(l.done)
}

func (l *line) queue(next outgoing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.unsent > spareUnsentBytes && l.allUnsent.Load() > maxUnsentBytes {
		l.cut()
	}
	if l.ending || l.ctx.Err() != nil {
		return
	}
	l.queued, l.ending = append(l.queued, next), next.end
	l.owe(next.weight())
	select {
	case l.more <- struct{}{}:
	default:
	}
}

func (o outgoing) weight() int64 { return frameWeight + int64(len(o.frame)) }

func (l *line) owe(weight int64) {
	l.unsent += weight
	l.allUnsent.Add(weight)
}

func (l *line) sent(frame outgoing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.owe(-frame.weight())
}

func (l *line) take() (queued []outgoing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	queued, l.queued = l.queued, nil
	return queued
}

// over reports whether the server has ended the connection, so that it takes no more frames.
func (l *line) over() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ending || l.ctx.Err() != nil
}

// write sends the queue until the line ends. A client that has stopped reading may have
// written frames that are yet to be read, so a failed write ends nothing.
func (l *line) write(conn carrier, pingEvery time.Duration) {
	pings := time.Tick(pingEvery)
	for {
		select {
		case <-l.ctx.Done():
			return
		case <-pings:
			conn.ping(l.ctx)
		case <-l.more:
		}
		for _, next := range l.take() {
			if !next.end {
				_ = conn.write(l.ctx, next.frame)
				l.sent(next)
				continue
			}
			if next.code != 0 {
				conn.goodbye(next.code, next.reason)
			}
			conn.hangUp(next.reset)
			l.cut()
			return
		}
	}
}

// converse runs a socket until its connection ends.
func (s *Server) converse(socket *Socket, conn carrier) {
	l := socket.line
	var writer sync.WaitGroup
	writer.Go(func() { l.write(conn, socket.dialect.PingEvery) })
	hungUp := make(chan struct{})
	// A WebSocket closes itself when its read is cancelled, and a reset would race with that.
	_, closesItself := conn.(webSocket)
	context.AfterFunc(l.ctx, func() { conn.hangUp(!closesItself); close(hungUp) })
	defer func() { l.cut(); <-hungUp; writer.Wait() }()

	socket.join(socket.Account)
	if socket.dialect.Opened != nil {
		socket.locked(func() { socket.dialect.Opened(socket) })
	}
	for {
		frame, code, err := conn.read(l.ctx)
		if err != nil {
			socket.ended(code)
			// A client that has only stopped writing still gets its answers.
			l.queue(outgoing{end: true})
			<-l.ctx.Done()
			return
		}
		if !l.over() {
			s.receive(socket, frame)
		}
	}
}

// cutLines drops every socket, and waits until none can still be read.
func (s *Server) cutLines() {
	for l := range s.lines.Range {
		l.(*line).cut()
	}
	for l := range s.lines.Range {
		l.(*line).cut()
		<-l.(*line).done
	}
}
