package discord

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// The opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opPresence       = 3
	opVoiceState     = 4
	opResume         = 6
	opRequestMembers = 8
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
	opRequestSounds  = 31
)

const (
	heartbeatMs    = 41_250
	frameByteLimit = 4096
)

// connection is one socket to the gateway.
type connection struct {
	url     string
	version int
	// session is nil until the client has identified or resumed.
	session *session
}

func openGateway(call *fake.Call) fake.Response {
	params := call.Params()
	version := cmp.Or(params.Get("v"), "10")
	if params.Get("compress") != "" || cmp.Or(params.Get("encoding"), "json") != "json" || version != "9" && version != "10" {
		return call.NotModelled()
	}
	c := &connection{url: call.SocketURL()}
	c.version, _ = strconv.Atoi(version)
	return fake.Response{Socket: &fake.SocketDialect{
		Opened: func(socket *fake.Socket) { socket.Send(control(opHello, object{"heartbeat_interval": heartbeatMs})) },
		Login:  login, Received: c.received, Closed: c.closed,
		Frame: func(_ *fake.Socket, event *fake.Event) []byte { return c.session.frame(event) },
	}}
}

func control(op int, data any) []byte {
	return fake.JSON(0, object{"op": op, "d": data, "s": nil, "t": nil}).Body
}

func dispatch(seq int, name string, data any) []byte {
	return fake.JSON(0, object{"op": opDispatch, "d": data, "s": seq, "t": name}).Body
}

// login takes a token with the prefix of the REST API too.
func login(frame []byte) fake.Credential {
	return fake.Credential{Token: strings.TrimPrefix(gjson.GetBytes(frame, "d.token").Str, "Bot ")}
}

func (c *connection) received(socket *fake.Socket, frame []byte) {
	op, data := gjson.GetBytes(frame, "op"), gjson.GetBytes(frame, "d")
	if len(frame) > frameByteLimit || !fake.ValidJSON(frame) || op.Type != gjson.Number {
		socket.Close(4002, "Error while decoding payload.")
		return
	}
	switch op.Int() {
	case opHeartbeat:
		socket.Send(control(opHeartbeatAck, nil))
	case opIdentify, opResume:
		switch {
		case c.session != nil:
			socket.Close(4005, "Already authenticated.")
		case socket.Account == nil:
			socket.Close(4004, "Authentication failed.")
		case op.Int() == opIdentify:
			c.identify(socket, data)
		default:
			c.resume(socket, data)
		}
	case opPresence, opVoiceState, opRequestMembers, opRequestSounds:
		if c.session == nil {
			socket.Close(4003, "Not authenticated.")
		}
	default:
		socket.Close(4001, "Unknown opcode.")
	}
}

func (c *connection) identify(socket *fake.Socket, data gjson.Result) {
	intents, bot := data.Get("intents"), socket.Account
	if intents.Type != gjson.Number || intents.Int()&^knownIntents != 0 {
		socket.Close(4013, "Invalid intent(s).")
		return
	}
	c.session = startSession(socket, intents.Int())
	socket.Send(dispatch(1, "READY", object{
		"v": c.version, "user": userOnWire(bot, bot.UserID), "session_id": c.session.id, "resume_gateway_url": c.url,
		"guilds": []object{{"id": guildID, "unavailable": true}}, "private_channels": []object{}, "shard": []int{0, 1},
		"application": object{"id": bot.UserID, "flags": applicationFlags},
	}))
	if c.session.wants(guildsIntent) {
		socket.Send(guildCreate(c.session.next(), bot))
	}
	socket.Subscribe(bot.LastEvent())
}

func (c *connection) resume(socket *fake.Socket, data gjson.Result) {
	s, seq := sessionsOf(socket.Account)[data.Get("session_id").Str], int(data.Get("seq").Int())
	if s == nil {
		socket.Send(control(opInvalidSession, false))
		return
	}
	if seq <= s.forgotten || seq > s.forgotten+len(s.reached.Items) {
		socket.Close(4007, "Invalid seq.")
		return
	}
	if s.socket != nil {
		s.socket.Close(4000, "The session was resumed on another connection.")
	}
	c.session, s.socket = s, socket
	if seq == 1 && s.wants(guildsIntent) {
		socket.Send(guildCreate(2, socket.Account))
	}
	if socket.Subscribe(s.reached.Items[seq-1-s.forgotten]) {
		socket.Send(dispatch(s.next(), "RESUMED", object{}))
	}
}

func (c *connection) closed(socket *fake.Socket, code int) {
	switch {
	case c.session == nil || c.session.socket != socket:
	case code == 1000 || code == 1001:
		c.session.leave(0)
	default:
		c.session.leave(sessionLifetime)
	}
}
