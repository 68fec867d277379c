package fakeplatforms

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// serveSocket upgrades a request, and converses until it ends.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request, socket *Socket) {
	socket.line = s.newLine()
	defer s.forget(socket.line)
	upgrade := acceptWebSocket
	if socket.dialect.EventStream {
		upgrade = acceptEventStream
	}
	if conn, err := upgrade(&hijacker{ResponseWriter: w}, r, socket.dialect); err == nil {
		s.converse(socket, conn)
	}
}

// hijacker keeps the connection that an upgrade takes, so that a fault can break it.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (conn net.Conn, buffered *bufio.ReadWriter, err error) {
	h.conn, buffered, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.conn, buffered, err
}

func (h *hijacker) hangUp(reset bool) { disconnect(h.conn, reset) }

type webSocket struct {
	*hijacker
	frames *websocket.Conn
	kind   websocket.MessageType
}

func acceptWebSocket(w *hijacker, r *http.Request, dialect *SocketDialect) (carrier, error) {
	// Clients name the real platform as their origin.
	frames, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	frames.SetReadLimit(maxFrameBytes)
	if dialect.Binary {
		return webSocket{w, frames, websocket.MessageBinary}, nil
	}
	return webSocket{w, frames, websocket.MessageText}, nil
}

func (s webSocket) read(ctx context.Context) ([]byte, int, error) {
	_, frame, err := s.frames.Read(ctx)
	return frame, int(websocket.CloseStatus(err)), err
}

func (s webSocket) write(ctx context.Context, frame []byte) error {
	return s.frames.Write(ctx, s.kind, frame)
}

func (s webSocket) ping(ctx context.Context) { go func() { _ = s.frames.Ping(ctx) }() }

func (s webSocket) goodbye(code int, reason string) {
	_ = s.frames.Close(websocket.StatusCode(code), reason)
}

func (s webSocket) hangUp(reset bool) {
	s.hijacker.hangUp(reset)
	_ = s.frames.CloseNow()
}

// eventStream is server-sent events, in a body that ends with the connection.
type eventStream struct{ *hijacker }

func acceptEventStream(w *hijacker, _ *http.Request, _ *SocketDialect) (carrier, error) {
	if _, _, err := w.Hijack(); err != nil {
		return nil, err
	}
	_, _ = io.WriteString(w.conn, "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nCache-Control: no-cache\r\nConnection: close\r\n\r\n")
	return eventStream{w}, nil
}

func (s eventStream) read(context.Context) ([]byte, int, error) {
	_, _ = io.Copy(io.Discard, s.conn)
	return nil, -1, io.EOF
}

func (s eventStream) write(_ context.Context, frame []byte) error {
	_, err := (&net.Buffers{frame, []byte("\n\n")}).WriteTo(s.conn)
	return err
}

func (s eventStream) ping(ctx context.Context) { _ = s.write(ctx, []byte(":")) }

func (eventStream) goodbye(int, string) {}
