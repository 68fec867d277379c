package signal

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// request is one JSON-RPC call.
type request struct {
	id     gjson.Result
	params map[string]gjson.Result
}

var methods = map[string]struct {
	effect fake.Effect
	handle func(request, *fake.Call) fake.Response
}{
	"send":         {fake.Post, request.send},
	"remoteDelete": {fake.Delete, request.remoteDelete},
	"sendTyping":   {fake.Other, request.sendUnseen},
	"sendReceipt":  {fake.Other, request.sendUnseen},
	"version": {fake.Other, func(r request, _ *fake.Call) fake.Response {
		return r.answer("result", fake.Object{"version": "0.14.6"})
	}},
}

func routeRPC(call *fake.Call) (fake.Credential, fake.Endpoint) {
	body := gjson.ParseBytes(call.Body)
	r := request{id: body.Get("id"), params: map[string]gjson.Result{}}
	for name, value := range body.Get("params").ForEach {
		if value.Type != gjson.Null {
			r.params[flagOf(name.Str)] = value
		}
	}
	name := body.Get("method").Str
	endpoint := fake.Endpoint{Name: cmp.Or(name, "batch"), Effect: fake.Other, Public: name == "version"}
	switch method, known := methods[name]; {
	case !fake.ValidJSON(call.Body):
		r.id, endpoint = gjson.Parse("null"), fake.Refusing(badJSON.Name, badJSON)
	case body.IsArray():
		r.id, r.params["account"] = gjson.Parse("null"), body.Get("0.params.account")
	case name == "":
		endpoint = fake.Refusing(noMethod.Name, noMethod)
	case known:
		endpoint.Effect, endpoint.Handle = method.effect, func(call *fake.Call) fake.Response { return method.handle(r, call) }
	}
	if endpoint.Effect == fake.Post && r.get("editTimestamp").Exists() {
		endpoint.Effect = fake.Edit
	}
	endpoint.Refuse = r.refuse
	return fake.Credential{Token: r.get("account").Str}, endpoint
}

// flagOf spells a param one way. The daemon takes a flag with hyphens or in camel case, and
// that of a list in the plural too.
func flagOf(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "-", "")), "s")
}

// get finds a param. Its Array has the one value of a param that is no list.
func (r request) get(name string) gjson.Result { return r.params[flagOf(name)] }

func (r request) answer(field string, value fake.Object) fake.Response {
	if !r.id.Exists() {
		return fake.Response{Status: http.StatusCreated}
	}
	return fake.JSON(http.StatusOK, fake.Object{"jsonrpc": "2.0", field: value, "id": json.RawMessage(r.id.Raw)})
}

func (r request) refuse(refusal *fake.Refusal, wait time.Duration) fake.Response {
	var data any
	if refusal.Code != "" && refusal != fake.Unmodelled {
		result := r.resultFor(cmp.Or(r.get("recipient").Get("0").Str, r.get("recipient").Str), refusal.Code)
		if wait > 0 {
			result["retryAfterSeconds"] = fake.WholeSeconds(wait)
		}
		data = fake.Object{"response": fake.Object{"timestamp": time.Now().UnixMilli(), "results": []any{result}}}
	}
	return r.answer("error", fake.Object{"code": refusal.Status, "message": refusal.Text, "data": data})
}

func (r request) resultFor(number, outcome string) fake.Object {
	result := fake.Object{"recipientAddress": fake.Object{"uuid": uuidOf(number), "number": number, "username": nil}, "type": outcome}
	if groups := r.get("groupId").Array(); len(groups) > 0 {
		result["groupId"] = groups[0].Str
	}
	return result
}

func (r request) sent(chat *fake.Chat, timestamp int64) fake.Response {
	return r.answer("result", fake.Object{"timestamp": timestamp, "results": []any{r.resultFor(chat.Human, "SUCCESS")}})
}

// chat finds the one chat that the call is for.
func (r request) chat(call *fake.Call) (*fake.Chat, *fake.Refusal) {
	people, groups := r.get("recipient").Array(), r.get("groupId").Array()
	switch {
	case len(people)+len(groups) > 1 || r.get("username").Exists() || r.get("noteToSelf").Bool():
		return nil, fake.Unmodelled
	case len(groups) == 1:
		if chat := call.Chat(groups[0].Str); chat != nil && chat.Kind != fake.Direct {
			return chat, nil
		}
		return nil, rpcError("unknown-group", fake.NotFound, userError, "Group not found: "+groups[0].Str)
	case len(people) == 0:
		return nil, noRecipient
	}
	for _, chat := range call.Chats() {
		if chat.Kind == fake.Direct && names(people[0].Str, chat.Human) {
			return call.Chat(chat.ID), nil
		}
	}
	return nil, unregistered
}

// names reports whether an address is that number, or its UUID.
func names(address, number string) bool { return address == number || address == uuidOf(number) }
