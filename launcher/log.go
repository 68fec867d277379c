package launcher

import (
	"bufio"
	"bytes"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// A longer log line is handed on in pieces.
	maxLogLine = 64 << 10
	// flushMark is written into the pipe beside the adapter's own output. When it
	// comes out, so has all that was written before it.
	flushMark = "\x00conform-flush\n"
)

// logReader hands on the lines of an adapter's stderr.
type logReader struct {
	readEnd, writeEnd *os.File
	drained           chan struct{}

	// flushing lets one mark into the pipe at a time.
	flushing sync.Mutex
	flushed  chan struct{}
}

func newLogReader(log func(string)) (*logReader, error) {
	readEnd, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &logReader{readEnd: readEnd, writeEnd: writeEnd, drained: make(chan struct{}), flushed: make(chan struct{}, 1)}
	go r.read(log)
	return r, nil
}

func (r *logReader) read(log func(string)) {
	defer close(r.drained)
	pieces := bufio.NewScanner(r.readEnd)
	pieces.Buffer(make([]byte, 4<<10), 2*maxLogLine)
	pieces.Split(splitLog)
	for pieces.Scan() {
		piece, marked := strings.CutSuffix(pieces.Text(), flushMark)
		if line := strings.TrimRight(piece, "\r\n"); line != "" {
			log(line)
		}
		if marked {
			select {
			case r.flushed <- struct{}{}:
			default:
			}
		}
	}
}

func splitLog(data []byte, atEOF bool) (int, []byte, error) {
	// Looking past the limit keeps a cut from falling inside a mark.
	const window = maxLogLine + len(flushMark)
	end := bytes.IndexByte(data[:min(len(data), window)], '\n') + 1
	switch {
	case end > 0:
	case len(data) >= window:
		end = maxLogLine
	case atEOF && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// FlushLog returns once all that the adapter has written so far is handed on.
func (r *logReader) FlushLog() {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	_, _ = r.writeEnd.WriteString(flushMark)
	select {
	case <-r.flushed:
	case <-r.drained:
	}
}

// closeLog reads what is left, once the adapter is gone.
func (r *logReader) closeLog() {
	_ = r.writeEnd.Close()
	_ = r.readEnd.SetReadDeadline(time.Now().Add(grace))
	<-r.drained
	_ = r.readEnd.Close()
}
