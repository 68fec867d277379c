package twitchadapter

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ergochat/irc-go/ircmsg"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

// window is the time over which Twitch counts a user's messages, and looks for repeats.
const window = 30 * time.Second

var statedWait = regexp.MustCompile(`in (\d{1,6}) second`)

// refusal reads a NOTICE. Those that turn a message down have an id that starts with msg_.
func refusal(line ircmsg.Message) *lifecycle.Failure {
	if line.Command != "NOTICE" || len(line.Params) != 2 {
		return nil
	}
	_, id := line.GetTag("msg-id")
	err := errors.New(cmp.Or(id, "login") + ": " + line.Params[1])
	switch {
	case line.Params[0] == "*":
		return transport.Refused(lifecycle.KindAuth, err)
	case id == "msg_ratelimit" || id == "msg_duplicate":
		return transport.RateLimited(window, err)
	case id == "msg_slowmode":
		failure := transport.RateLimited(window, err)
		if wait := statedWait.FindStringSubmatch(line.Params[1]); wait != nil {
			seconds, _ := strconv.ParseInt(wait[1], 10, 64)
			failure.RetryAfterMs = 1000 * seconds
		}
		failure.RetryScope = lifecycle.ScopeTarget
		return failure
	case id == "msg_channel_suspended":
		return transport.Refused(lifecycle.KindNotFound, err)
	case strings.HasPrefix(id, "msg_rejected") || id == "unrecognized_cmd":
		return transport.Refused(lifecycle.KindInvalidPayload, err)
	case strings.HasPrefix(id, "msg_"):
		return transport.Refused(lifecycle.KindPermission, err)
	default:
		return nil
	}
}
