package imessage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// These lines are the script's own. All others come from its stdin.
const (
	openLine = "open "
	runLine  = "run "
	endLine  = "end"
)

// request is a call with its JSON-RPC id and params.
type request struct {
	*fake.Call
	id, params gjson.Result
}

type method struct {
	effect fake.Effect
	handle func(request) fake.Response
}

var methods = map[string]method{
	"send":              {fake.Post, send},
	"chats.list":        {fake.Other, listChats},
	"messages.history":  {fake.Lookup, history},
	"watch.subscribe":   {fake.Receive, subscribe},
	"watch.unsubscribe": {fake.Receive, unsubscribe},
}

// unmodelled holds the methods that need imsg's helper inside Messages.
var unmodelled = strings.Fields(`chats.create chats.delete chats.markUnread send.rich send.attachment tapback typing read
	message.edit message.unsend message.delete message.notifyAnyways
	group.rename group.setIcon group.addParticipant group.removeParticipant group.leave`)

// Lines implements [fake.Liner].
func (Dialect) Lines() *fake.SocketDialect {
	return &fake.SocketDialect{
		LineEnd: "\n", Route: route, Received: receive, Frame: notify,
		Opened: func(socket *fake.Socket) { socket.Native = &watch{} },
		Login: func(line []byte) fake.Credential {
			return fake.Credential{Token: strings.TrimPrefix(string(line), openLine)}
		},
	}
}

func isRequest(line []byte) bool {
	return len(bytes.TrimSpace(line)) > 0 && string(line) != endLine && !bytes.HasPrefix(line, []byte(openLine))
}

// receive has the requests only of a program that could not open its database.
func receive(socket *fake.Socket, line []byte) {
	if isRequest(line) {
		socket.Send(request{id: gjson.GetBytes(line, "id")}.refuse(noDiskAccess, 0).Body)
	}
	if string(line) == endLine || bytes.HasPrefix(line, []byte(runLine)) {
		socket.Close(0, "")
	}
}

func route(call *fake.Call) (fake.Endpoint, bool) {
	if command, isCommand := strings.CutPrefix(string(call.Body), runLine); isCommand {
		return otherCommand(call.Socket, command), true
	}
	fields := gjson.GetManyBytes(call.Body, "id", "params", "method")
	r, name := request{call, fields[0], fields[1]}, fields[2].Str
	endpoint := fake.Endpoint{Name: name, Effect: fake.Other}
	switch known, isKnown := methods[name]; {
	case !fake.ValidJSON(call.Body):
		r.id, endpoint = gjson.Parse("null"), fake.Refusing(parseError.Name, parseError)
	case name == "":
		endpoint = fake.Refusing(invalidRequest.Name, invalidRequest)
	case isKnown:
		endpoint.Effect, endpoint.Handle = known.effect, func(*fake.Call) fake.Response { return known.handle(r) }
	case !slices.Contains(unmodelled, name):
		endpoint = fake.Refusing(name, rpcError("no-such-method", fake.InvalidPayload, -32601, "Method not found", name))
	}
	endpoint.Refuse = r.refuse
	return endpoint, isRequest(call.Body)
}

// otherCommand is a gap: of the command line, only rpc and status are modelled.
func otherCommand(socket *fake.Socket, command string) fake.Endpoint {
	return fake.Endpoint{Name: "imsg " + command, Effect: fake.Other, Refuse: func(refusal *fake.Refusal, _ time.Duration) fake.Response {
		return fake.Response{Body: []byte("imsg " + command + ": " + refusal.Text), Then: func() { socket.Close(0, "") }}
	}}
}

// answer is silent for a notification.
func (r request) answer(result fake.Object) fake.Response {
	if !r.id.Exists() {
		return fake.Response{}
	}
	return fake.JSON(0, fake.Object{"jsonrpc": "2.0", "id": json.RawMessage(r.id.Raw), "result": result})
}

func (r request) refuse(refusal *fake.Refusal, _ time.Duration) fake.Response {
	if refusal == fake.Unmodelled {
		refusal = internal(refusal.Name, refusal.Class, refusal.Text)
	}
	return fake.JSON(0, fake.Object{
		"jsonrpc": "2.0", "id": json.RawMessage(cmp.Or(r.id.Raw, "null")),
		"error": fake.Object{"code": refusal.Status, "message": refusal.Code, "data": refusal.Text},
	})
}

func (r request) text(name string) string { return r.params.Get(name).String() }

func (r request) limit(usual int) int {
	if limit := r.params.Get("limit"); limit.Exists() {
		return int(max(limit.Int(), 1))
	}
	return usual
}
