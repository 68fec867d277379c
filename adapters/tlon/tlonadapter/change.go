package tlonadapter

import (
	"math/big"
	"strings"
)

// change adds a message or, with no memo, deletes one. A new post has no id yet.
type change struct {
	chat, thread, id string
	memo             object
}

func isDirect(chat string) bool { return strings.HasPrefix(chat, "~") }

// inWords gives the poke for the agent that has the chat.
func (c change) inWords() (app, mark string, body object) {
	if isDirect(c.chat) {
		return "chat", "chat-dm-action", object{"ship": c.chat, "diff": c.directDiff()}
	}
	return "channels", "channel-action-1", object{"channel": object{"nest": c.chat, "action": object{"post": c.postAction()}}}
}

func (c change) directDiff() object {
	diff := object{"id": c.id, "delta": object{"del": nil}}
	if c.memo != nil {
		diff["delta"] = object{"add": object{"memo": c.memo, "kind": nil, "time": nil}}
	}
	if c.thread == "" {
		return diff
	}
	diff["meta"] = nil
	return object{"id": c.thread, "delta": object{"reply": diff}}
}

func (c change) postAction() object {
	action := object{"del": dotted(c.id)}
	if c.memo != nil {
		action = object{"add": c.memo}
	}
	if c.thread != "" {
		return object{"reply": object{"id": dotted(c.thread), "action": action}}
	} else if c.memo != nil {
		c.memo["kind"], c.memo["meta"], c.memo["blob"] = "/chat", nil, nil
	}
	return action
}

// dotted groups digits in threes. The ship writes a post's id without dots, and reads it only with them.
func dotted(digits string) string {
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "." + digits[i:]
	}
	return digits
}

var unixEpoch, _ = new(big.Int).SetString("170141184475152167957503069145530368000", 10)

// directID is the author and Urbit's time, in which a second is 2^64.
func directID(author string, sentMs int64) string {
	date := new(big.Int).Lsh(big.NewInt(sentMs), 64)
	return author + "/" + dotted(date.Add(date.Div(date, big.NewInt(1000)), unixEpoch).String())
}
