package tlon

import (
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// feeds are the subscriptions that tell of messages, and quiet the agents that never tell of anything.
var (
	feeds = []string{chatAgent + " /v3", channelsAgent + " /v2"}
	quiet = []string{"settings", "contacts", "groups"}
)

// idleMarks are pokes that change nothing in a chat.
var idleMarks = []string{"helm-hi", "settings-event", "chat-dm-rsvp", "chat-remark-action", "activity-action"}

var queued = fake.Response{Status: http.StatusNoContent}

// routeActions reads a PUT, whose answer says only that the actions are queued.
func routeActions(call *fake.Call) fake.Endpoint {
	body := gjson.ParseBytes(call.Body)
	actions := body.Array()
	if !fake.ValidJSON(call.Body) || !body.IsArray() || len(actions) == 0 || slices.ContainsFunc(actions, malformed) {
		return fake.Refusing(badActions.Name, badActions)
	}
	first := actions[0]
	if poke, isWrite := readPoke(first); isWrite && len(actions) == 1 {
		return fake.Endpoint{
			Name: first.Get("mark").Str, Effect: poke.effect,
			Handle: func(call *fake.Call) fake.Response {
				if refusal := poke.apply(call); refusal != nil {
					return call.Refuse(refusal)
				}
				call.Change(func() { openChannel(call).answer(answerTo(first, "ok", "ok")) })
				return queued
			},
			Refuse: func(refusal *fake.Refusal, _ time.Duration) fake.Response {
				if refusal.Status != queued.Status {
					return Dialect{}.Refuse(refusal, 0)
				}
				// A fault may be the refusal itself, or keep the poke from the ship.
				if fail := func() { openChannel(call).answer(answerTo(first, "err", refusal.Text)) }; refusal == badMarkup {
					fail()
				} else {
					call.Change(fail)
				}
				return queued
			},
		}
	}
	if i := slices.IndexFunc(actions, unmodelled); i >= 0 {
		return fake.Endpoint{Name: actions[i].Get(`[action,app,mark,path]`).Raw, Effect: fake.Other}
	}
	return fake.Endpoint{Name: first.Get("action").Str, Effect: fake.Other, Handle: func(call *fake.Call) fake.Response {
		call.Change(func() { act(call, actions) })
		return queued
	}}
}

func malformed(action gjson.Result) bool {
	verb := action.Get("action").Str
	if verb == "poke" || verb == "subscribe" {
		ship := action.Get("ship").Str
		return action.Get("id").Type != gjson.Number || ship == "" || ship[0] == '~'
	}
	return verb != "ack" && verb != "unsubscribe" && verb != "delete"
}

func unmodelled(action gjson.Result) bool {
	switch action.Get("action").Str {
	case "poke":
		return !slices.Contains(idleMarks, action.Get("mark").Str)
	case "subscribe":
		agent := action.Get("app").Str
		return !slices.Contains(quiet, agent) && !slices.Contains(feeds, agent+" "+action.Get("path").Str)
	default:
		return false
	}
}

func act(call *fake.Call, actions []gjson.Result) {
	c := openChannel(call)
	for _, action := range actions {
		switch action.Get("action").Str {
		case "subscribe":
			c.watches[action.Get("id").Int()] = action.Get("app").Str
			call.Subscribe()
			fallthrough
		case "poke":
			c.answer(answerTo(action, "ok", "ok"))
		case "ack":
			c.acknowledge(int(action.Get("event-id").Int()))
		case "unsubscribe":
			delete(c.watches, action.Get("subscription").Int())
		case "delete":
			c.hangUp()
			delete(channelsOf(call.Account), call.HTTP.PathValue("uid"))
		}
	}
}

func answerTo(action gjson.Result, outcome, text string) fake.Object {
	return fake.Object{"id": action.Get("id").Int(), "response": action.Get("action").Str, outcome: text}
}
