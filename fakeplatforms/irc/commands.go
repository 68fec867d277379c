package irc

import (
	"slices"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/ircline"
)

type command struct {
	effect fake.Effect
	handle func(*fake.Call, ircline.Line) fake.Response
}

var commands = map[string]command{
	"PRIVMSG": {fake.Post, say}, "NOTICE": {fake.Post, say},
	"JOIN": {fake.Other, join}, "PART": {fake.Other, part}, "MODE": {fake.Other, mode},
}

var unmodelled = strings.Fields("TAGMSG TOPIC NAMES LIST INVITE KICK WHO WHOIS WHOWAS ISON USERHOST AWAY MOTD LUSERS VERSION TIME OPER")

func route(call *fake.Call) (fake.Endpoint, bool) {
	line := ircline.Parse(call.Body)
	known, isCall := commands[line.Command]
	endpoint := fake.Endpoint{Name: line.Command, Effect: fake.Other, Refuse: func(r *fake.Refusal, _ time.Duration) fake.Response {
		if r == fake.Unmodelled {
			return fake.Response{Body: reply(call.Socket, "421", line.Command+" :"+r.Text)}
		}
		return fake.Response{Body: refusal(call.Socket, r, line.Param(0))}
	}}
	if isCall {
		endpoint.Effect, endpoint.Handle = known.effect, func(call *fake.Call) fake.Response { return known.handle(call, line) }
	}
	return endpoint, ircline.Of(call.Socket).Registered && (isCall || slices.Contains(unmodelled, line.Command))
}

func join(call *fake.Call, line ircline.Line) (response fake.Response) {
	socket, session := call.Socket, ircline.Of(call.Socket)
	for name := range strings.SplitSeq(line.Param(0), ",") {
		switch chat := call.Chat(strings.ToLower(name)); {
		case chat == nil || chat.Kind == fake.Direct:
			response.Frames = append(response.Frames, refusal(socket, noSuchChannel, name))
		case !session.Joined[chat.ID]:
			session.Joined[chat.ID] = true
			response.Frames = append(response.Frames,
				ircline.Format(nil, ":%s JOIN :%s", source(session.Nick), chat.ID),
				reply(socket, "353", "= "+chat.ID+" :"+session.Nick+" @"+chat.Human),
				reply(socket, "366", chat.ID+" :End of NAMES list"))
		}
	}
	return response
}

func part(call *fake.Call, line ircline.Line) fake.Response {
	session := ircline.Of(call.Socket)
	switch chat := call.Chat(strings.ToLower(line.Param(0))); {
	case chat == nil:
		return call.Refuse(noSuchChannel)
	case !session.Joined[chat.ID]:
		return call.Refuse(notOnChannel)
	default:
		delete(session.Joined, chat.ID)
		return fake.Response{Body: ircline.Format(nil, ":%s PART %s :%s", source(session.Nick), chat.ID, line.Param(1))}
	}
}

// mode tells a channel's modes, and confirms the client's own without keeping them.
func mode(call *fake.Call, line ircline.Line) fake.Response {
	nick := ircline.Of(call.Socket).Nick
	switch own := strings.EqualFold(line.Param(0), nick); {
	case own && len(line.Params) > 1:
		return fake.Response{Body: ircline.Format(nil, ":%s MODE %s :%s", source(nick), nick, line.Param(1))}
	case !own && len(line.Params) == 1 && call.Chat(strings.ToLower(line.Param(0))) != nil:
		return fake.Response{Body: reply(call.Socket, "324", line.Param(0)+" +nt")}
	default:
		return call.NotModelled()
	}
}
