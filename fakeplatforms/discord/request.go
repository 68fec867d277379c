package discord

import (
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const requestByteLimit = 25 << 20

// request is a call with the variable parts of its path, and its JSON if it has any.
type request struct {
	*fake.Call
	path []string
	json gjson.Result
}

func readRequest(call *fake.Call, path []string) (*request, *fake.Refusal) {
	if len(call.Body) > requestByteLimit {
		return nil, tooLarge
	}
	params := call.Params()
	source := params.Get("payload_json")
	if params.JSON {
		source = string(call.Body)
	}
	if source != "" && !fake.ValidJSON(source) || params.Malformed && !params.JSON {
		return nil, badJSON
	}
	return &request{call, path, gjson.Parse(source)}, nil
}

// field tells null from absent, as an edit must. A form's fields are text, unless they hold JSON.
func (r *request) field(name string) gjson.Result {
	if r.json.Exists() {
		return r.json.Get(name)
	}
	value, given := r.Params().Lookup(name)
	switch {
	case !given:
		return gjson.Result{}
	case name != "content" && fake.ValidJSON(value):
		return gjson.Parse(value)
	default:
		return gjson.Result{Type: gjson.String, Str: value}
	}
}

func inChannel(handle func(*request, channel) (any, *fake.Refusal)) handler {
	return func(r *request) (any, *fake.Refusal) {
		id := r.path[0]
		if snowflake(id) == 0 {
			return nil, notSnowflake("channel_id", id)
		}
		in, found := findChannel(r.Call, id)
		if !found {
			return nil, unknownChannel
		}
		return handle(r, in)
	}
}

func onMessage(handle func(*request, channel, *fake.Message) (any, *fake.Refusal)) handler {
	return inChannel(func(r *request, in channel) (any, *fake.Refusal) {
		id := r.path[1]
		if snowflake(id) == 0 {
			return nil, notSnowflake("message_id", id)
		}
		message := in.message(id)
		if message == nil {
			return nil, unknownMessage
		}
		return handle(r, in, message)
	})
}

func inGuild(handle handler) handler {
	return func(r *request) (any, *fake.Refusal) {
		if r.path[0] != guildID {
			return nil, unknownGuild
		}
		return handle(r)
	}
}
