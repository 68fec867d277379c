package matrix

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// position is the point in a timeline just after the entry with that serial.
type position int

const endOfTime position = math.MaxInt

func after(entry *fake.Message) position  { return position(entry.Serial) }
func before(entry *fake.Message) position { return position(entry.Serial - 1) }

func (p position) token() string { return syncToken{position: p}.String() }

// syncToken is a position and the number of a bot's last event. It serves for paging too.
type syncToken struct {
	position
	event int
}

func (t syncToken) String() string { return fmt.Sprintf("s%d_%d", t.position, t.event) }

func parseToken(text string) (t syncToken, valid bool) {
	_, err := fmt.Sscanf(text, "s%d_%d", &t.position, &t.event)
	return t, err == nil && t.event >= 0 && t.String() == text
}

// walk is a stretch of a timeline to read.
type walk struct {
	backward bool
	from, to position
	limit    int
}

// readWalk reads dir, from, to and limit.
func readWalk(query url.Values, room *fake.Chat, defaultDir string, defaultLimit int) (walk, *fake.Refusal) {
	w := walk{to: endOfTime}
	switch cmp.Or(query.Get("dir"), defaultDir) {
	case "f":
	case "b":
		w = walk{backward: true}
		if timeline := room.Timeline(); len(timeline) > 0 {
			w.from = after(timeline[len(timeline)-1])
		}
	default:
		return w, badParameter("Query parameter 'dir' must be one of ['b', 'f']")
	}
	var refusal *fake.Refusal
	w.limit, refusal = readLimit(query, defaultLimit)
	return w, cmp.Or(w.from.read(query, "from"), w.to.read(query, "to"), refusal)
}

// read leaves the position as it is when the query has no token of that name.
func (p *position) read(query url.Values, name string) *fake.Refusal {
	token := query.Get(name)
	if token == "" || name == "from" && token == "END" {
		return nil
	}
	parsed, valid := parseToken(token)
	if !valid {
		return invalid("'" + name + "' parameter is invalid")
	}
	*p = parsed.position
	return nil
}

func readLimit(query url.Values, defaultLimit int) (int, *fake.Refusal) {
	if !query.Has("limit") {
		return defaultLimit, nil
	}
	limit, err := strconv.Atoi(query.Get("limit"))
	switch {
	case err != nil:
		return 0, badParameter("Query parameter limit must be an integer")
	case limit < 0:
		return 0, badParameter("Query parameter limit must be a positive integer.")
	default:
		return min(limit, pageLimit), nil
	}
}

// take returns the wanted entries, where to go on from, and whether more wait there.
func (w walk) take(room *fake.Chat, wanted func(*fake.Message) bool) (entries []*fake.Message, next position, more bool) {
	order, past, low, high := slices.All[[]*fake.Message], after, w.from, w.to
	if w.backward {
		order, past, low, high = slices.Backward[[]*fake.Message], before, w.to, w.from
	}
	next = w.from
	for _, entry := range order(room.Timeline()) {
		if after(entry) <= low || after(entry) > high || !wanted(entry) {
			continue
		}
		if len(entries) == w.limit {
			return entries, next, true
		}
		entries, next = append(entries, entry), past(entry)
	}
	return entries, next, false
}

// filter is a RoomEventFilter. A nil list lets everything through.
type filter struct {
	Types       []string `json:"types"`
	NotTypes    []string `json:"not_types"`
	Senders     []string `json:"senders"`
	NotSenders  []string `json:"not_senders"`
	ContainsURL *bool    `json:"contains_url"`
}

func readEventFilter(query url.Values) (f filter, refusal *fake.Refusal) {
	if query.Has("filter") && json.Unmarshal([]byte(query.Get("filter")), &f) != nil {
		return f, badRequest("M_NOT_JSON", "Query parameter filter must be a valid JSON object")
	}
	return f, nil
}

func (f filter) allows(entry *fake.Message) bool {
	sent := eventOf(entry)
	if f.ContainsURL != nil && *f.ContainsURL != (!entry.Deleted && gjson.GetBytes(sent.content, "url").Type == gjson.String) {
		return false
	}
	isType := func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return sent.kind == pattern || wild && strings.HasPrefix(sent.kind, prefix)
	}
	return (f.Types == nil || slices.ContainsFunc(f.Types, isType)) && !slices.ContainsFunc(f.NotTypes, isType) &&
		(f.Senders == nil || slices.Contains(f.Senders, entry.Sender)) && !slices.Contains(f.NotSenders, entry.Sender)
}
