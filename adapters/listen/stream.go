package listen

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/tmaxmax/go-sse"
)

// Stream is how to read server-sent events. To reconnect, call Run in the round of a [Loop].
type Stream struct {
	Client *http.Client
	URL    string
	Header http.Header
	// Silence is how long the answer or a read may go with no bytes. It takes the place of the
	// client's time-out.
	Silence time.Duration
}

// Event is one of a Stream.
type Event = sse.Event

// Run gives take each event until that is done or fails. Status is that of the server's answer, or
// 0 if there was none. The error is nil only if take was done.
func (s Stream) Run(ctx context.Context, take func(Event) (done bool, err error)) (status int, err error) {
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL, nil)
	if err != nil {
		return 0, err
	}
	maps.Copy(request.Header, s.Header)
	request.Header.Set("Accept", "text/event-stream")
	client := *s.Client
	client.Timeout = 0
	watchdog := time.AfterFunc(s.Silence, func() { hangUp(errSilent) })
	defer watchdog.Stop()
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, errors.New("the event stream was answered with " + response.Status)
	}
	for event, err := range sse.Read(watched{response.Body, watchdog, s.Silence}, &sse.ReadConfig{MaxEventSize: maxFrameBytes}) {
		if err != nil {
			return http.StatusOK, err
		} else if done, err := take(event); done || err != nil {
			return http.StatusOK, err
		}
	}
	return http.StatusOK, io.ErrUnexpectedEOF
}

// watched runs the watchdog only while it reads, so that a slow taker is not held against the server.
type watched struct {
	body     io.Reader
	watchdog *time.Timer
	silence  time.Duration
}

func (w watched) Read(into []byte) (int, error) {
	w.watchdog.Reset(w.silence)
	defer w.watchdog.Stop()
	return w.body.Read(into)
}
