package lines

import (
	"context"
	"io"
	"sync"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// Link is an account's connection, which is made when it is needed and again after it has broken.
// State is what the account knows of one connection.
type Link[State any] struct {
	Dial func(context.Context) (io.ReadWriteCloser, error)
	// Greet, if set, readies a new connection.
	Greet func(context.Context, *Conn[State]) error
	// Hear is given every line, in order. It must not wait for a later one.
	Hear func(conn *Conn[State], line string)

	mu     sync.Mutex
	conn   *Conn[State]
	closed bool
}

// Conn gives the connection. Its error is a *lifecycle.Failure that says that nothing was sent.
func (l *Link[State]) Conn(ctx context.Context) (*Conn[State], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, transport.Refused(lifecycle.KindCancelled, errClosed)
	} else if l.conn != nil && l.conn.Err() == nil {
		return l.conn, nil
	}
	stream, err := l.Dial(ctx)
	if err != nil {
		return nil, transport.BeforePost(transport.Unanswered(err))
	}
	conn := newConn(stream, l.Hear)
	if l.Greet != nil {
		if err := l.Greet(ctx, conn); err != nil {
			conn.End(err)
			return nil, transport.BeforePost(err)
		}
	}
	l.conn = conn
	return conn, nil
}

// Hold keeps a connection until it breaks, as a round of a listen.Loop. Begin may be nil.
func (l *Link[State]) Hold(ctx context.Context, begin func(context.Context, *Conn[State]) error) error {
	conn, err := l.Conn(ctx)
	if err != nil {
		return err
	}
	if begin != nil {
		if err := begin(ctx, conn); err != nil {
			conn.End(err)
		}
	}
	select {
	case <-conn.done:
		return conn.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close ends the connection, and lets no other be made.
func (l *Link[State]) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed = true; l.conn != nil {
		l.conn.End(errClosed)
	}
}
