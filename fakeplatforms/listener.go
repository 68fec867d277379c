package fakeplatforms

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
)

// listener is an HTTP server on one port that can cut all of its connections.
type listener struct {
	address string
	server  *http.Server

	mu      sync.Mutex
	changed *sync.Cond
	open    map[net.Conn]struct{}
	closed  bool
}

func (s *Server) listen(address string) (*listener, error) {
	socket, err := bind(address)
	if err != nil {
		return nil, err
	}
	if _, hasLines := s.dialect.(Liner); hasLines {
		socket = sorter{socket, s}
	}
	return serveOn(socket, &http.Server{Handler: http.HandlerFunc(s.serve)}), nil
}

func bind(address string) (net.Listener, error) {
	socket, err := new(net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	return socket, nil
}

// serveOn sets no time-outs: closing an idle connection would be a fault that no plan asked for.
func serveOn(socket net.Listener, server *http.Server) *listener {
	l := &listener{address: socket.Addr().String(), server: server, open: map[net.Conn]struct{}{}}
	l.changed = sync.NewCond(&l.mu)
	server.ConnState, server.ErrorLog, server.MaxHeaderBytes = l.track, log.New(io.Discard, "", 0), maxHeaderBytes
	ready := make(chan struct{})
	// Until Serve has the socket, closing the server would leave the port open.
	l.server.BaseContext = func(net.Listener) context.Context { close(ready); return context.Background() }
	go func() { _ = l.server.Serve(socket) }()
	<-ready
	return l
}

func (l *listener) track(conn net.Conn, state http.ConnState) {
	if state == http.StateActive || state == http.StateIdle {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == http.StateNew {
		l.open[conn] = struct{}{}
	} else {
		delete(l.open, conn)
	}
	l.changed.Broadcast()
}

// cut closes every connection made so far, and waits for their handlers.
func (l *listener) cut() {
	// Connections are accepted in order, so once ours is in, none is left in the backlog.
	last, err := new(net.Dialer).DialContext(context.Background(), "tcp", l.address)
	if err == nil {
		defer abort(last)
		l.mu.Lock()
		for !l.closed && !l.hasConnectionFrom(last.LocalAddr().String()) {
			l.changed.Wait()
		}
		l.mu.Unlock()
	}
	l.drain()
}

// drain closes the connections that have been accepted, and waits for their handlers.
func (l *listener) drain() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.open) > 0 {
		for conn := range l.open {
			abort(conn)
		}
		l.changed.Wait()
	}
}

// abort resets a connection. One that is closed keeps its port for a minute, and a long
// run would use up all that there are.
func abort(conn net.Conn) {
	socket := conn
	if wrapped, ok := conn.(*unsorted); ok {
		socket = wrapped.Conn
	}
	if tcp, ok := socket.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
	}
	_ = conn.Close()
}

func (l *listener) hasConnectionFrom(address string) bool {
	for conn := range l.open {
		if conn.RemoteAddr().String() == address {
			return true
		}
	}
	return false
}

func (l *listener) close() {
	_ = l.server.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.changed.Broadcast()
}
