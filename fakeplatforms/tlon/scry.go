package tlon

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

// Each history path gives a chat, a thread or nothing, a cursor or nothing, and a count.
const page = `/(?:newest|older/(` + number + `))/(` + number + `)`

var histories = map[string]*regexp.Regexp{
	"posts":   regexp.MustCompile(`^/channels/v4/(chat/[^/]+/[^/]+)/posts()` + page + `/(?:outline|post)\.json$`),
	"replies": regexp.MustCompile(`^/channels/v4/(chat/[^/]+/[^/]+)/posts/post/id/(` + number + `)/replies` + page + `\.json$`),
	"writs":   regexp.MustCompile(`^/chat/v3/dm/([^/]+)/writs()` + page + `/(?:light|heavy)\.json$`),
}

var oneWrit = regexp.MustCompile(`^/chat/v3/dm/([^/]+)/writs/writ/id/(.+)\.json$`)

var facts = map[string]func(*fake.Call) any{
	"/settings/all.json":      func(*fake.Call) any { return fake.Object{"all": fake.Object{}} },
	"/contacts/v1/self.json":  func(*fake.Call) any { return fake.Object{} },
	"/chat/blocked.json":      func(*fake.Call) any { return []string{} },
	"/groups-ui/v6/init.json": groups,
}

func routeScry(path string) fake.Endpoint {
	for field, pattern := range histories {
		if words := pattern.FindStringSubmatch(path); words != nil {
			count, _ := strconv.Atoi(undotted(words[4]))
			query := history{field: field, chat: words[1], thread: undotted(words[2]), before: undotted(words[3]), count: count}
			return fake.Endpoint{Name: "scry " + field, Effect: fake.Lookup, Handle: query.answer}
		}
	}
	if words := oneWrit.FindStringSubmatch(path); words != nil {
		return fake.Endpoint{Name: "scry writ", Effect: fake.Lookup, Handle: func(call *fake.Call) fake.Response {
			if chat := call.Chat(words[1]); chat != nil && chat.Visible(words[2]) != nil {
				return fake.JSON(http.StatusOK, entryOf(chat.Visible(words[2])))
			}
			return call.Refuse(unknownPath)
		}}
	}
	endpoint := fake.Endpoint{Name: "scry " + path, Effect: fake.Other}
	if fact := facts[path]; fact != nil {
		endpoint.Handle = func(call *fake.Call) fake.Response { return fake.JSON(http.StatusOK, fact(call)) }
	}
	return endpoint
}

func groups(call *fake.Call) any {
	channels := fake.Object{}
	for _, chat := range call.Chats() {
		if chat.Kind != fake.Direct {
			channels[chat.ID] = fake.Object{"meta": fake.Object{"title": "General"}}
		}
	}
	return fake.Object{"groups": fake.Object{call.Human() + "/group": fake.Object{"channels": channels}}, "foreigns": fake.Object{}}
}

type history struct {
	field, chat, thread, before string
	count                       int
}

func (h history) answer(call *fake.Call) fake.Response {
	chat := call.Chat(h.chat)
	if chat == nil || h.thread != "" && chat.Visible(h.thread) == nil {
		return call.Refuse(unknownPath)
	}
	all := slices.DeleteFunc(slices.Clone(chat.Timeline()), func(m *fake.Message) bool { return m.Deleted || m.Thread != h.thread })
	to := len(all)
	for h.before != "" && to > 0 && timeOf(all[to-1]) >= h.before {
		to--
	}
	from, entries := max(0, to-h.count), fake.Object{}
	for _, m := range all[from:to] {
		entries[timeOf(m)] = entryOf(m)
	}
	if h.thread != "" {
		return fake.JSON(http.StatusOK, entries)
	}
	answer := fake.Object{h.field: entries, "older": nil, "newer": nil, "total": len(all)}
	if from < to && from > 0 {
		answer["older"] = timeOf(all[from])
	}
	if from < to && to < len(all) {
		answer["newer"] = timeOf(all[to-1])
	}
	return fake.JSON(http.StatusOK, answer)
}
