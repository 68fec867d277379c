package nostr

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// subscriptions holds a socket's filters, by the client's name for them.
type subscriptions map[string][]filter

type filter map[string]gjson.Result

func (f filter) matches(e *event) bool {
	for key, wanted := range f {
		among := func(values ...string) bool {
			return slices.ContainsFunc(wanted.Array(), func(one gjson.Result) bool { return slices.Contains(values, one.String()) })
		}
		tag, isTag := strings.CutPrefix(key, "#")
		if key == "ids" && !among(e.ID) || key == "authors" && !among(e.PubKey) || key == "kinds" && !among(strconv.Itoa(e.Kind)) ||
			key == "since" && e.CreatedAt < wanted.Int() || key == "until" && e.CreatedAt > wanted.Int() || isTag && !among(e.tagged(tag)...) {
			return false
		}
	}
	return true
}

// live reports whether the filter waits for events to come, and does not only look for old ones.
func (f filter) live() bool { return !f["ids"].Exists() && !f["until"].Exists() }

// stored gives the newest first, and among those of one second the lowest id.
func (f filter) stored(bot *fake.Account) (found []*event) {
	for _, chat := range bot.Chats() {
		for _, m := range chat.Timeline() {
			if e, ok := m.Native.(*event); ok && !m.Deleted && f.matches(e) {
				found = append(found, e)
			}
		}
	}
	slices.SortFunc(found, func(a, b *event) int { return cmp.Or(cmp.Compare(b.CreatedAt, a.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	limit := storedLimit
	if f["limit"].Exists() {
		limit = min(limit, max(0, int(f["limit"].Int())))
	}
	return found[:min(limit, len(found))]
}

func closing(name string) func(*fake.Refusal, time.Duration) fake.Response {
	return func(refusal *fake.Refusal, _ time.Duration) fake.Response {
		return fake.Response{Body: frame("CLOSED", name, refusal.Text)}
	}
}

func routeRequest(name string, words []gjson.Result) fake.Endpoint {
	endpoint := fake.Endpoint{Name: "REQ", Effect: fake.Lookup, Refuse: closing(name)}
	var filters []filter
	for _, word := range words {
		filters = append(filters, word.Map())
	}
	if slices.ContainsFunc(filters, filter.live) {
		endpoint.Effect = fake.Receive
	}
	endpoint.Handle = func(call *fake.Call) fake.Response {
		if len(words) == 0 || slices.ContainsFunc(words, func(word gjson.Result) bool { return !word.IsObject() }) {
			return call.Refuse(badFilter)
		}
		return fake.Response{Then: func() { subscribe(call.Socket, name, filters) }}
	}
	return endpoint
}

func subscribe(socket *fake.Socket, name string, filters []filter) {
	sent := map[*event]bool{}
	for _, f := range filters {
		for _, e := range f.stored(socket.Account) {
			if !sent[e] {
				sent[e] = true
				socket.Send(frame("EVENT", name, e.signed()))
			}
		}
	}
	socket.Send(frame("EOSE", name))
	socket.Native.(subscriptions)[name] = filters
	socket.Subscribe(socket.Account.LastEvent())
}

// hears reports whether a filter waits for the bot's direct messages.
func hears(socket *fake.Socket) bool {
	bot := socket.Account
	next := &event{PubKey: bot.Human(), CreatedAt: time.Now().Unix(), Kind: directMessage, Tags: [][]string{{"p", bot.UserID}}}
	return len(socket.Native.(subscriptions).matching(next, filter.live)) > 0
}

func (s subscriptions) matching(e *event, keep func(filter) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool {
		return !slices.ContainsFunc(s[name], func(f filter) bool { return keep(f) && f.matches(e) })
	})
}

// frameOf gives the frame for one subscription that matches, and sends those for the others.
func frameOf(socket *fake.Socket, change *fake.Event) []byte {
	e := change.Message.Native.(*event)
	names := socket.Native.(subscriptions).matching(e, func(filter) bool { return true })
	if len(names) == 0 {
		return nil
	}
	for _, name := range names[1:] {
		socket.Send(frame("EVENT", name, e.signed()))
	}
	return frame("EVENT", names[0], e.signed())
}
