package fakeplatforms

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"slices"
	"sync"
)

// Liner is a Dialect whose clients speak in lines on a bare TCP connection, and speak first.
// They share the port with HTTP, and an account's settings name it as host and port.
type Liner interface {
	// Lines is what such a connection says and understands. A frame is a line without its end.
	Lines() *SocketDialect
}

var httpMethods = []string{"GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "HEAD ", "OPTIONS "}

// sorter accepts the connections of a Liner.
type sorter struct {
	net.Listener
	server *Server
}

func (s sorter) Accept() (net.Conn, error) {
	conn, err := s.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &unsorted{peeked: peeked{conn, bufio.NewReader(conn)}, server: s.server}, nil
}

// unsorted is a connection that goes to the dialect, and looks closed to the HTTP server, if
// its first read shows that it is not HTTP.
type unsorted struct {
	peeked
	server  *Server
	sorting sync.Once

	mu     sync.Mutex
	isLine bool
}

func (u *unsorted) Read(into []byte) (int, error) {
	if u.sorting.Do(u.sort); u.isLine {
		return 0, io.EOF
	}
	return u.peeked.Read(into)
}

func (u *unsorted) sort() {
	for length := 1; ; length++ {
		start, err := u.reader.Peek(length)
		if err != nil || slices.Contains(httpMethods, string(start)) {
			return
		}
		if !slices.ContainsFunc(httpMethods, func(method string) bool { return bytes.HasPrefix([]byte(method), start) }) {
			break
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.isLine = true
	socket := &Socket{dialect: u.server.dialect.(Liner).Lines(), line: u.server.newLine()}
	lines := bufio.NewScanner(u.reader)
	lines.Buffer(nil, maxFrameBytes)
	lines.Split(wholeLines)
	go func() {
		defer u.server.forget(socket.line)
		u.server.converse(socket, tcpLines{u.Conn, lines})
	}()
}

// Close leaves a line open, as closing a port leaves a WebSocket.
func (u *unsorted) Close() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.isLine {
		return nil
	}
	return u.Conn.Close()
}

// wholeLines drops a last line that has no end, as servers do.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	return bufio.ScanLines(data, false)
}

type tcpLines struct {
	conn  net.Conn
	lines *bufio.Scanner
}

func (t tcpLines) read(context.Context) ([]byte, int, error) {
	if !t.lines.Scan() {
		return nil, -1, io.EOF
	}
	return bytes.Clone(t.lines.Bytes()), 0, nil
}

func (t tcpLines) write(_ context.Context, frame []byte) error {
	_, err := t.conn.Write(frame)
	return err
}

func (t tcpLines) hangUp(reset bool)  { disconnect(t.conn, reset) }
func (tcpLines) ping(context.Context) {}
func (tcpLines) goodbye(int, string)  {}
