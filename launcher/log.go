package launcher

import (
	"bufio"
	"bytes"
	"os"
	"sync"
	"time"
)

const (
	// A longer log line is handed on in pieces.
	maxLogLine = 64 << 10
	// flushMark is written into the pipe beside the adapter's own output. When it
	// comes out, so has all that was written before it.
	flushMark = 0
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
		piece := pieces.Bytes()
		if line := bytes.TrimRight(piece, "\r\n\x00"); len(line) > 0 {
			log(string(line))
		}
		if piece[len(piece)-1] == flushMark {
			select {
			case r.flushed <- struct{}{}:
			default:
			}
		}
	}
}

func splitLog(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexAny(data, "\n\x00") + 1
	if end == 0 && (atEOF || len(data) >= maxLogLine) {
		end = len(data)
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// FlushLog returns once all that the adapter has written so far is handed on.
func (r *logReader) FlushLog() {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	// The adapter may have written such a byte itself.
	for len(r.flushed) > 0 {
		<-r.flushed
	}
	_, _ = r.writeEnd.Write([]byte{flushMark})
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
