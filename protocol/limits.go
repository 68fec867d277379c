package protocol

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
)

// MaxLineBytes is the longest line that either side reads, its end included.
const MaxLineBytes = 32 << 20

// A client ends the connection past any of these. docs/limits.md lists them.
const (
	maxDepth = 128
	// maxValues is needed beside MaxLineBytes, since a small value takes fifty times its size to check.
	maxValues       = 250_000
	maxOpenRequests = 10_000
	maxUnreadBytes  = 2 * MaxLineBytes
)

// maxErrorRunes is how much of an error's text is kept.
const maxErrorRunes = 64 << 10

func pastLimit(format string, args ...any) error {
	return fmt.Errorf("%w: %s", lifecycle.ErrPastLimit, fmt.Sprintf(format, args...))
}

// checkShape refuses a line of JSON-RPC that would cost too much to decode.
func checkShape(line []byte) error {
	if len(line) <= maxDepth {
		return nil
	}
	depth, values := measure(line)
	switch {
	case depth <= maxDepth && values <= maxValues, gjson.GetBytes(line, "jsonrpc").Str != "2.0":
		return nil
	case depth > maxDepth:
		return pastLimit("a line nests more than %d deep. Leave out what is that deep, or pass it as a string", maxDepth)
	default:
		return pastLimit("a line holds more than %d values. Leave out what is that large, or pass it as a string", maxValues)
	}
}

// measure counts an empty object or array as two values.
func measure(json []byte) (deepest, values int) {
	depth, inString := 0, false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth, values = depth+1, values+1
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		case c == ',':
			values++
		}
	}
	return deepest, values + 1
}

// charge counts a line against its account, if that is open.
func (c *Client) charge(accountID string, f frame) {
	if s, open := c.sessions.Load(accountID); open {
		size := len(f.Params) + len(f.Result) + len(f.Error)
		s.(*session).charged += size
		c.charged += size
	}
}

// overQuota takes closed accounts off the sum only once that is too high.
func (c *Client) overQuota() bool {
	if c.options.Quota == 0 || c.charged <= c.options.Quota {
		return false
	}
	c.charged = 0
	for _, s := range c.sessions.Range {
		c.charged += s.(*session).charged
	}
	return c.charged > c.options.Quota
}

// checkLoad runs after each line.
func (c *Client) checkLoad() error {
	switch {
	case c.callee.open.Load() > maxOpenRequests:
		return pastLimit("it has over %d requests open at once. Pass each event on once, and wait for the answers", maxOpenRequests)
	case c.out.unread() > maxUnreadBytes:
		return pastLimit("it left over %d MiB unread on its stdin. Read stdin all the time, also while a call is open", maxUnreadBytes>>20)
	case c.overQuota():
		return pastLimit("it wrote over %d MiB for the accounts that were open. Keep files and whole responses out of answers and events", c.options.Quota>>20)
	default:
		return nil
	}
}
