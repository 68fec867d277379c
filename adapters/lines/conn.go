package lines

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/adapters/transport"
)

const (
	maxLineBytes = 16 << 20
	// patience is long because giving up on a send leaves its outcome unknown.
	patience = time.Minute
)

var (
	errClosed = errors.New("the account is closed")
	errEnded  = errors.New("the other side ended the connection")
)

// Conn is one connection of a Link.
type Conn[State any] struct {
	State State

	stream io.ReadWriteCloser
	// done is closed once the last line has been heard.
	done  chan struct{}
	ended atomic.Pointer[error]

	// asking lets one question be open at a time, since an error need not name what it answers.
	asking   sync.Mutex
	question atomic.Pointer[question]
}

type question struct {
	read     func(line string) (last bool)
	answered chan struct{}
}

func newConn[State any](stream io.ReadWriteCloser, hear func(*Conn[State], string)) *Conn[State] {
	c := &Conn[State]{stream: stream, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, maxLineBytes)
		for lines.Scan() {
			hear(c, lines.Text())
			if open := c.question.Load(); open != nil && open.read(lines.Text()) {
				c.question.Store(nil)
				close(open.answered)
			}
		}
		c.End(cmp.Or(lines.Err(), errEnded))
	}()
	return c
}

// End hangs up. The first cause is kept.
func (c *Conn[State]) End(cause error) {
	if c.ended.CompareAndSwap(nil, &cause) {
		_ = c.stream.Close()
	}
}

// Err is why the connection ended, or nil.
func (c *Conn[State]) Err() error {
	if cause := c.ended.Load(); cause != nil {
		return *cause
	}
	return nil
}

// Write sends lines that have their ends. A failure ends the connection.
func (c *Conn[State]) Write(lines ...string) {
	if _, err := io.WriteString(c.stream, strings.Join(lines, "")); err != nil {
		c.End(err)
	}
}

// Ask writes the lines, and gives read each line that comes until it says that this was the last.
// Its error is a *lifecycle.Failure. The connection has then ended, so that a late answer is not
// taken for that of the next question.
func (c *Conn[State]) Ask(ctx context.Context, read func(line string) (last bool), lines ...string) error {
	c.asking.Lock()
	defer c.asking.Unlock()
	if err := c.Err(); err != nil {
		return transport.BeforePost(transport.Unanswered(err))
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { c.End(ctx.Err()) })()
	open := &question{read, make(chan struct{})}
	c.question.Store(open)
	c.Write(lines...)
	select {
	case <-open.answered:
	case <-c.done:
	}
	if c.question.Load() == open {
		return transport.Unanswered(c.Err())
	}
	return nil
}
