package mattermostadapter

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/lifecycle"
)

const (
	// The server pings once a minute.
	longestSilence = 100 * time.Second
	// overlapMs allows for posts that are stored in another order than that of their times.
	overlapMs = 5000
)

// position is in the server's milliseconds. First is where the account began to receive, and
// Passed the time of the latest post that the engine has answered.
type position struct {
	First  int64 `json:"first"`
	Passed int64 `json:"passed"`
}

type channel struct {
	ID         string
	Type       string
	LastPostAt int64 `json:"last_post_at"`
}

type receiver struct {
	*adapter
	position *listen.Position[position]
	self     struct{ ID, Username string }
	// types holds the type of each channel that is known.
	types map[string]string
}

func (a *adapter) receive(ctx context.Context) (err error) {
	r := &receiver{adapter: a, types: map[string]string{}}
	if r.position, err = listen.OpenPosition[position](a.Account); err != nil {
		return err
	}
	a.Loop(ctx, r.connect)
	return nil
}

func (r *receiver) connect(ctx context.Context) error {
	if _, err := r.get(ctx, &r.self, "users", "me"); err != nil {
		return err
	}
	if r.position.At().First == 0 {
		if err := r.begin(ctx); err != nil {
			return err
		}
	}
	header := http.Header{"Authorization": {"Bearer " + r.Account.Connection.Token()}}
	return listen.Socket{Client: r.Client, URL: r.api.BaseURL + "/websocket", Header: header, Silence: longestSilence}.Run(ctx, r.read)
}

// begin leaves out all that was posted before the account's first start.
func (r *receiver) begin(ctx context.Context) error {
	channels, err := r.channels(ctx)
	if err != nil {
		return err
	}
	first := int64(1)
	for _, c := range channels {
		first = max(first, c.LastPostAt+1)
	}
	return r.position.Save(position{First: first})
}

func (r *receiver) channels(ctx context.Context) (channels []channel, err error) {
	_, err = r.get(ctx, &channels, "users", "me", "channels")
	for _, c := range channels {
		r.types[c.ID] = c.Type
	}
	return channels, err
}

func (r *receiver) read(ctx context.Context, conn *listen.Conn) error {
	for {
		var frame struct {
			Event string
			Data  json.RawMessage
		}
		err := conn.Next(ctx, &frame)
		switch frame.Event {
		case "hello":
			// From here on the socket has every post, so nothing falls between it and history.
			err = r.catchUp(ctx)
		case "posted":
			err = r.take(ctx, lifecycle.ClassMessage, frame.Data)
		case "post_edited":
			err = r.take(ctx, lifecycle.ClassEdit, frame.Data)
		}
		if err != nil {
			return err
		}
	}
}

func (r *receiver) catchUp(ctx context.Context) error {
	channels, err := r.channels(ctx)
	if err != nil {
		return err
	}
	var missed []post
	at := r.position.At()
	since := max(at.First, at.Passed-overlapMs)
	for _, c := range channels {
		if c.LastPostAt >= since {
			posts, err := r.postedSince(ctx, c.ID, since)
			if err != nil {
				return err
			}
			missed = append(missed, posts...)
		}
	}
	slices.Reverse(missed)
	slices.SortStableFunc(missed, func(a, b post) int { return cmp.Compare(a.CreateAt, b.CreateAt) })
	for _, p := range missed {
		if err := r.pass(ctx, lifecycle.ClassMessage, p); err != nil {
			return err
		}
	}
	return nil
}
