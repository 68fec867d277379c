package fakeplatforms

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

// Response is the answer to a call. A zero Status is 200, and an empty ContentType is JSON.
// On a socket only Body, Frames and Then count.
type Response struct {
	Status      int
	ContentType string
	Header      http.Header
	Body        []byte
	// Socket, if set, answers by upgrading the request to a WebSocket or an event stream.
	Socket *SocketDialect

	// Frames follow Body, each as a frame or a line of its own.
	Frames [][]byte
	// Then, if set, runs with the world locked once those are on their way.
	Then func()
}

// Object is a JSON object in an answer.
type Object = map[string]any

// WithRetryAfter adds a Retry-After header, if there is a wait.
func (r Response) WithRetryAfter(wait time.Duration) Response {
	if wait > 0 {
		r.Header = http.Header{"Retry-After": {strconv.Itoa(WholeSeconds(wait))}}
	}
	return r
}

// WholeSeconds rounds a wait up, so that a client that obeys it is never early.
func WholeSeconds(wait time.Duration) int { return int((wait + time.Second - 1) / time.Second) }

// Encode gives value as JSON.
func Encode(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic("fakeplatforms: a dialect's answer cannot be encoded: " + err.Error())
	}
	return encoded
}

// JSON answers with the encoding of value.
func JSON(status int, value any) Response { return Response{Status: status, Body: Encode(value)} }

// Refusing is an endpoint that gives anyone the same error, as for a path that does not exist.
func Refusing(name string, refusal *Refusal) Endpoint {
	return Endpoint{Name: name, Effect: Other, Public: true, Handle: func(call *Call) Response { return call.Refuse(refusal) }}
}
