package tlonadapter

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/conform/conform/adapters/listen"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

const (
	// Eyre writes a heartbeat every 20 seconds.
	longestSilence = time.Minute
	// answerPatience is how long an agent has to answer a poke.
	answerPatience = time.Minute
)

var errNoChannel = errors.New("the ship has no such channel")

type object = map[string]any

// response is an event of a channel.
type response struct {
	Response, Err string
	JSON          json.RawMessage
}

func (a *adapter) api() transport.API {
	return transport.API{Client: a.Client, BaseURL: a.Account.Connection.BaseURL() + "/~", Secret: a.Account.Connection.Token()}
}

// session gives the header that proves a login.
func (a *adapter) session(ctx context.Context) (http.Header, error) {
	a.loggingIn.Lock()
	defer a.loggingIn.Unlock()
	if a.cookie == "" {
		answer, err := a.api().Do(ctx, transport.Call{Path: "/login", Form: url.Values{"password": {a.Account.Connection.Token()}}}, nil)
		if answer.Status == http.StatusBadRequest {
			return nil, transport.Refused(lifecycle.KindAuth, errors.New("the ship refuses the code in the connection's token"))
		} else if err != nil {
			return nil, transport.BeforePost(err)
		}
		cookie, err := http.ParseSetCookie(answer.Header.Get("Set-Cookie"))
		if err != nil {
			return nil, transport.BeforePost(transport.Unanswered(err))
		}
		a.cookie = cookie.Name + "=" + cookie.Value
	}
	return http.Header{"Cookie": {a.cookie}}, nil
}

// loggedOut reports whether a status says that the cookie is no good, and then forgets it.
func (a *adapter) loggedOut(status int) bool {
	if status != http.StatusForbidden && status != http.StatusUnauthorized {
		return false
	}
	a.loggingIn.Lock()
	defer a.loggingIn.Unlock()
	a.cookie = ""
	return true
}

func (a *adapter) do(ctx context.Context, call transport.Call, into any) (answer transport.Answer, err error) {
	if call.Header, err = a.session(ctx); err != nil {
		return answer, err
	}
	if answer, err = a.api().Do(ctx, call, into); a.loggedOut(answer.Status) {
		return answer, answer.Refused(lifecycle.KindAuth)
	}
	return answer, err
}

// act queues actions on a channel, and makes it if there is none.
func (a *adapter) act(ctx context.Context, channel string, actions ...object) error {
	answer, err := a.do(ctx, transport.Call{Method: http.MethodPut, Path: "/channel/" + channel, JSON: actions}, nil)
	if err == nil && answer.Status != http.StatusNoContent {
		return answer.Unclear()
	}
	return err
}

func (a *adapter) read(ctx context.Context, channel string, take func(id string, r response) (done bool, err error)) error {
	header, err := a.session(ctx)
	if err != nil {
		return err
	}
	stream := listen.Stream{Client: a.Client, URL: a.api().BaseURL + "/channel/" + channel, Header: header, Silence: longestSilence}
	status, err := stream.Run(ctx, func(event listen.Event) (bool, error) {
		var r response
		if json.Unmarshal([]byte(event.Data), &r) == nil {
			return take(event.LastEventID, r)
		}
		return false, nil
	})
	if a.loggedOut(status); status == http.StatusNotFound {
		return errNoChannel
	}
	return err
}

// verdict reads the agent's answer to the poke on a channel. It stays there unacknowledged, to be
// read again after a crash, until Eyre drops the idle channel.
func (a *adapter) verdict(ctx context.Context, channel string) (refusal string, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	err = a.read(ctx, channel, func(_ string, r response) (bool, error) {
		refusal = r.Err
		return r.Response == "poke", nil
	})
	return refusal, err
}

// poke makes a change to one message, and waits for the bot's own ship to take it.
func (a *adapter) poke(ctx context.Context, channel string, c change) error {
	app, mark, body := c.inWords()
	if err := a.act(ctx, channel, object{"id": 1, "action": "poke", "ship": a.ship[1:], "app": app, "mark": mark, "json": body}); err != nil {
		return err
	}
	refusal, err := a.verdict(ctx, channel)
	if err != nil {
		return unknown(err)
	} else if refusal != "" {
		return units.Invalid("the ship refused the poke: " + refusal)
	}
	return nil
}

// unknown is the failure of any step after a poke.
func unknown(err error) error { return transport.Unanswered(errors.New(err.Error())) }
