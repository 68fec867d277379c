package fakeplatforms

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// MaxBodyBytes is the largest request body that a fake reads. It is above every
// platform's own limit, so a client meets the platform's error first.
const MaxBodyBytes = 64 << 20

// The other limits on what a fake reads, which docs/limits.md lists.
const (
	maxHeaderBytes = 64 << 10
	// maxFrameBytes is for a WebSocket's messages, and for lines.
	maxFrameBytes = 4 << 20
	// maxPushAnswerBytes is for a webhook's answer that can enclose no call.
	maxPushAnswerBytes = 1 << 20
	// maxFields counts the fields and files of one request.
	maxFields     = 1000
	maxJSONDepth  = 128
	maxJSONValues = 100_000
)

var tooComplex = &Refusal{
	Name: "too-complex", Class: InvalidPayload, Status: http.StatusBadRequest, Code: "too_complex",
	Text: fmt.Sprintf("conform's fake reads at most %d fields, and JSON of %d values that is %d levels deep: send less",
		maxFields, maxJSONValues, maxJSONDepth),
}

// ValidJSON reports whether text is JSON within the fakes' limits, so that it is safe to walk by
// recursion. A dialect checks with it whatever it finds inside a field.
func ValidJSON[Text string | []byte](text Text) bool {
	return jsonFits(text) && gjson.Valid(string(text))
}

func jsonFits[Text string | []byte](text Text) bool {
	depth, values, quoted := 0, 1, false
	for i := 0; i < len(text) && depth <= maxJSONDepth && values <= maxJSONValues; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth, values = depth+1, values+1
		case c == '}' || c == ']':
			depth--
		case c == ',':
			values++
		}
	}
	return depth <= maxJSONDepth && values <= maxJSONValues
}

// tooComplex passes the body of an upload, which may be a file of any kind.
func (c *Call) tooComplex(effect Effect) bool {
	if effect == Upload || effect == Transfer {
		return false
	}
	if start := bytes.TrimLeft(c.Body, " \t\r\n"); len(start) > 0 && (start[0] == '{' || start[0] == '[') && !jsonFits(start) {
		return true
	}
	// Fewer bytes cannot hold that many fields, and not every dialect has them read.
	return len(c.Body) > maxFields && c.Params().overfull
}
