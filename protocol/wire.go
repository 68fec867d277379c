package protocol

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Version is the version of the protocol that this package speaks.
const Version = 1

const (
	codeFailure        = -32000
	codeMethodNotFound = -32601
	codeInvalidParams  = -32602
	codeInternal       = -32603
)

// frame is a request, a notification or a response.
type frame struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

type wireError struct {
	Code    int             `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

type response struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *wireError      `json:"error,omitempty"`
}

func present(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

func orAbsent(value json.RawMessage) json.RawMessage {
	if !present(value) {
		return nil
	}
	return value
}

var errLongLine = fmt.Errorf("a line is longer than %d MiB", MaxLineBytes>>20)

// readLines hands on each line of r, until that ends or handle fails.
func readLines(r io.Reader, handle func(line []byte) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), MaxLineBytes)
	// A long line comes in many reads, and is searched only from where the last one ended.
	searched := 0
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	for lines.Scan() {
		// Some runtimes on Windows begin their output with a byte order mark.
		if err := handle(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errLongLine
	}
	return lines.Err()
}

// frameOf reports whether a line is JSON-RPC.
func frameOf(line []byte) (f frame, ok bool) {
	ok = json.Unmarshal(line, &f) == nil && f.JSONRPC == "2.0"
	return f, ok
}

// outbox writes lines without blocking its callers, so a peer that stops reading
// holds up no one. Lines that queue up go out in one write.
type outbox struct {
	w io.Writer

	mu      sync.Mutex
	queued  []byte
	writing bool
	closed  bool
	idle    sync.WaitGroup
}

func (o *outbox) send(pieces ...[]byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return
	}
	for _, piece := range pieces {
		o.queued = append(o.queued, piece...)
	}
	o.queued = append(o.queued, '\n')
	if !o.writing {
		o.writing = true
		o.idle.Go(o.flush)
	}
}

// unread is how many bytes wait behind those that are being written.
func (o *outbox) unread() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.queued)
}

// close returns once every line so far is written. Later ones are dropped.
func (o *outbox) close() {
	o.mu.Lock()
	o.closed = true
	o.mu.Unlock()
	o.idle.Wait()
}

func (o *outbox) flush() {
	var batch []byte
	for {
		o.mu.Lock()
		batch, o.queued = o.queued, batch[:0]
		o.writing = len(batch) > 0
		o.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		// A peer that is gone is noticed by the reader.
		_, _ = o.w.Write(batch)
	}
}

func (o *outbox) respond(id json.RawMessage, result any, failure *wireError) {
	line, err := json.Marshal(response{JSONRPC: "2.0", ID: id, Result: result, Error: failure})
	if err != nil {
		o.respond(id, nil, &wireError{Code: codeInternal, Message: "cannot encode the answer: " + err.Error()})
		return
	}
	o.send(line)
}
