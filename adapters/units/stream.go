package units

import (
	"encoding/json"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/lifecycle"
)

// StreamCommonMark is a stream's text so far, for a platform that reads it as CommonMark.
func StreamCommonMark(request lifecycle.StreamRequest) string {
	if payloads := request.Message.Payloads; len(payloads) > 0 && payloads[0].Format == lifecycle.Markdown {
		return richtext.Markdown(request.Text).CommonMark()
	}
	return richtext.EscapeCommonMark(request.Text)
}

// ReadStream decodes a stream's state, and refuses a final that is more than one text. Its error
// is a *lifecycle.Failure.
func ReadStream[State comparable](request lifecycle.StreamRequest) (state State, err error) {
	var none State
	if json.Unmarshal(request.State, &state) != nil || state == none {
		return none, Invalid("the state is not that of a stream which this adapter began")
	} else if len(request.Units) > 1 || len(request.Units) == 1 && request.Units[0].Kind != lifecycle.UnitText {
		return none, Invalid("a stream can end only as one text")
	}
	return state, nil
}
