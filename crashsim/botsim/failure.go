package botsim

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

const shownRequests = 12

// requestLog counts a bot's requests by what came of them, in the order of the first of each.
type requestLog struct {
	lines  []string
	counts map[string]int
}

func (l *requestLog) add(r fake.Request) {
	if r.Refusal != nil {
		l.count(fmt.Sprintf("%s: refused with %.100q", r.Endpoint, cmp.Or(r.Refusal.Text, r.Refusal.Code)))
	} else {
		l.count(r.Endpoint)
	}
}

func (l *requestLog) count(line string) {
	if l.counts == nil {
		l.counts = map[string]int{}
	}
	if l.counts[line] == 0 {
		if len(l.lines) == shownRequests {
			return
		}
		l.lines = append(l.lines, line)
	}
	l.counts[line]++
}

func (l *requestLog) String() string {
	if len(l.lines) == 0 {
		return "It made no request."
	}
	text := "Its requests:"
	for _, line := range l.lines {
		if text += "\n  " + line; l.counts[line] > 1 {
			text += fmt.Sprintf(" (%d times)", l.counts[line])
		}
	}
	return text
}

// sawStranger keeps only the end of a path, since the rest may hold a real token.
func (s *sitting) sawStranger(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]
	s.seen.count(fmt.Sprintf("%s …/%.24s: its path or its token is not known; is the token CONFORM_TOKEN?", r.Method, last))
}

func (s *sitting) neverConnected() error {
	return fmt.Errorf("the bot did not ask %s for messages in %s. It must connect to CONFORM_BASE_URL with CONFORM_TOKEN. "+
		"If it waits for a webhook that it does not set itself, pass --webhook; if it is only slow, raise --timeout", s.profile.Title, s.Patience)
}

func (s *sitting) unanswered() error {
	switch {
	case s.exits > 0:
		return fmt.Errorf("the bot did not last through the clean run: %s. It must stay in the foreground until it is killed", s.reason)
	case s.habit != nil:
		return errors.New("the bot answered at its first start, and not under a new account. Does it keep state outside CONFORM_STATE_DIR?")
	default:
		return fmt.Errorf("the bot did not answer %q in %s. If it answers only certain messages, pass --prompt; "+
			"if only certain users, allow all; if it is only slow, raise --timeout", s.opening[0].Says.Text, s.Patience)
	}
}

// startError ends the bot, so that its log is whole.
func (s *sitting) startError(cause error) error {
	var log []string
	for _, c := range s.copies {
		if c.process != nil {
			c.process.Kill()
			log = append(log, c.log...)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return &crashsim.StartError{Cause: fmt.Errorf("%w\n%s", cause, &s.seen), Log: log}
}

func withoutSecrets(line string) string {
	for _, secret := range fake.FindSecrets(line) {
		line = strings.ReplaceAll(line, secret, "<secret>")
	}
	return line
}
