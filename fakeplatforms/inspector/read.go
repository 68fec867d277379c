package inspector

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	maxEntries = 1000
	maxWait    = 5 * time.Minute
)

// filters are the parameters that one list takes, when it is read alone.
var filters = map[list][]string{messages: {"chat", "fromBot"}, requests: {"chat", "effect"}, handovers: {"stage"}}

// reading answers with what is new in some lists. While there is nothing, it may wait.
func reading(lists ...list) action {
	return func(p *Platform, r *http.Request) (any, error) {
		q, wait, err := p.parseQuery(r.URL.RawQuery, lists)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(r.Context(), wait)
		defer cancel()
		found := p.journal.await(ctx, q)
		body := map[string]any{"next": found.next, "more": found.more, "dropped": found.dropped}
		for _, l := range lists {
			shown := []stamped{}
			for _, e := range found.entries {
				if e.list == l {
					shown = append(shown, e.shown)
				}
			}
			body[listNames[l]] = shown
		}
		return body, nil
	}
}

func (j *journal) await(ctx context.Context, q query) excerpt {
	for {
		found, grown := j.read(q)
		if len(found.entries) > 0 || found.dropped || ctx.Err() != nil {
			return found
		}
		select {
		case <-grown:
		case <-ctx.Done():
		}
		q.after = found.next
	}
}

func (p *Platform) parseQuery(raw string, lists []list) (q query, wait time.Duration, err error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return q, 0, fmt.Errorf("%w: percent-encode the query's values", err)
	}
	known := []string{"after", "wait", "limit"}
	if len(lists) == 1 {
		known = append(known, filters[lists[0]]...)
	}
	q = query{lists: lists, limit: maxEntries}
	for name := range values {
		if !slices.Contains(known, name) {
			return q, 0, fmt.Errorf("there is no parameter %q here: choose from %s", name, listOf(known))
		}
		switch value := values.Get(name); name {
		case "after":
			q.after, err = between(value, 0, p.journal.latest())
		case "limit":
			q.limit, err = between(value, 1, maxEntries)
		case "wait":
			if wait, err = time.ParseDuration(value); err != nil || wait < 0 || wait > maxWait {
				err = fmt.Errorf("write a time of at most %.0fm, such as 10s", maxWait.Minutes())
			}
		case "chat":
			var in *fake.Chat
			p.mu.Lock()
			in, err = p.findChat(value)
			p.mu.Unlock()
			if err == nil {
				q.match.chat = in.ID
			}
		case "fromBot":
			q.match.fromBot, err = oneOf(value, "true", "false")
		case "effect":
			q.match.effect, err = oneOf(value, faultEffects...)
		case "stage":
			q.match.stage, err = oneOf(value, fake.Offered, fake.Acknowledged, fake.Missed)
		}
		if err != nil {
			return q, 0, fmt.Errorf("%s=%s: %w", name, values.Get(name), err)
		}
	}
	return q, wait, nil
}

func between(value string, least, most int) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("write a whole number from %d to %d", least, most)
	}
	return n, nil
}

func oneOf[T ~string](value string, choices ...T) (string, error) {
	if !slices.Contains(choices, T(value)) {
		return "", fmt.Errorf("choose from %s", listOf(choices))
	}
	return value, nil
}
