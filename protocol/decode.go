package protocol

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
)

// decode validates raw, and reads it into target unless that is nil.
func decode(definition string, raw json.RawMessage, target any) error {
	if err := Validate(definition, raw); err != nil || target == nil {
		return err
	}
	err := json.Unmarshal(raw, target)
	if err != nil {
		err = json.Unmarshal(normalized(raw), target)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", lifecycle.ErrMalformed, err)
	}
	return nil
}

// normalized rewrites what the schema allows and encoding/json does not: 1000.0 and 1e3 as
// integers, and an ack policy that is only its kind. It leaves alone what is the adapter's own.
func normalized(raw json.RawMessage) json.RawMessage {
	return appendNormalized(nil, gjson.ParseBytes(raw))
}

func appendNormalized(out []byte, value gjson.Result) []byte {
	if value.Type == gjson.Number && value.Num == math.Trunc(value.Num) && !math.IsInf(value.Num, 0) {
		return strconv.AppendFloat(out, value.Num, 'f', 0, 64)
	} else if value.Type != gjson.JSON {
		return append(out, value.Raw...)
	}
	out, separator := append(out, value.Raw[0]), ""
	for name, member := range value.ForEach {
		out, separator = append(out, separator...), ","
		if value.IsObject() {
			out = append(append(out, name.Raw...), ':')
		}
		switch {
		case name.Str == "ackPolicy" && member.Type == gjson.String:
			out = fmt.Appendf(out, `{"kind":%s}`, member.Raw)
		case slices.Contains([]string{"payload", "raw", "data", "state"}, name.Str):
			out = append(out, member.Raw...)
		default:
			out = appendNormalized(out, member)
		}
	}
	return append(out, value.Raw[len(value.Raw)-1])
}
