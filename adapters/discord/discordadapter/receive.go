package discordadapter

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/bwmarrin/discordgo"

	"github.com/conform/conform/adapters/listen"
)

// position is a gateway session, and the last dispatch in it that the engine has answered.
type position struct {
	Session string `json:"session"`
	URL     string `json:"url"`
	Seq     int64  `json:"seq"`
	// Self is the bot's user id, which a resumed session does not tell again.
	Self string `json:"self"`
}

// receiver passes dispatches on one at a time, so the last that was answered is safe.
type receiver struct {
	*adapter
	position *listen.Position[position]
	// parents maps a channel of a guild to its parent if it is a thread, and else to "".
	parents map[string]string
	// passed counts the events that the engine has answered.
	passed int
}

func (a *adapter) receive(ctx context.Context) (err error) {
	r := &receiver{adapter: a, parents: map[string]string{}}
	if r.position, err = listen.OpenPosition[position](a.Account); err == nil {
		a.OnClose(listen.Resume(ctx, r.position, r.round))
	}
	return err
}

// round counts a socket that brought events as a success, so the next follows with no pause.
func (r *receiver) round(ctx context.Context) error {
	before := r.passed
	if err := r.connect(ctx); r.passed == before || errors.Is(err, listen.ErrForGood) {
		return err
	}
	return nil
}

func (r *receiver) dispatch(ctx context.Context, frame discordgo.Event) error {
	next := r.position.At()
	next.Seq = frame.Sequence
	switch frame.Type {
	case "READY":
		var ready struct {
			Session string `json:"session_id"`
			URL     string `json:"resume_gateway_url"`
			User    discordgo.User
		}
		if err := json.Unmarshal(frame.RawData, &ready); err != nil {
			return err
		}
		next.Session, next.URL, next.Self = ready.Session, ready.URL, ready.User.ID
	case "GUILD_CREATE":
		// What cannot be read here is asked for when it is needed.
		var guild struct{ Channels, Threads []discordgo.Channel }
		if json.Unmarshal(frame.RawData, &guild) == nil {
			r.learn(append(guild.Channels, guild.Threads...)...)
		}
	case "THREAD_CREATE":
		var thread discordgo.Channel
		if json.Unmarshal(frame.RawData, &thread) == nil {
			r.learn(thread)
		}
	case "MESSAGE_CREATE", "MESSAGE_UPDATE":
		if err := r.pass(ctx, frame); err != nil {
			return err
		}
	}
	return r.position.Save(next)
}

func (r *receiver) learn(channels ...discordgo.Channel) {
	for _, channel := range channels {
		// The parent of any other channel is a category.
		if !channel.IsThread() {
			channel.ParentID = ""
		}
		r.parents[channel.ID] = channel.ParentID
	}
}
