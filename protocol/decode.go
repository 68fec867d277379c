package protocol

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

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
	var (
		object map[string]json.RawMessage
		array  []json.RawMessage
	)
	switch number, err := strconv.ParseFloat(string(raw), 64); {
	case err == nil && number == math.Trunc(number):
		return strconv.AppendFloat(nil, number, 'f', 0, 64)
	case json.Unmarshal(raw, &object) == nil:
		for name, value := range object {
			if name == "ackPolicy" && value[0] == '"' {
				object[name] = fmt.Appendf(nil, `{"kind":%s}`, value)
			} else if !slices.Contains([]string{"payload", "raw", "data", "state"}, name) {
				object[name] = normalized(value)
			}
		}
		raw, _ = json.Marshal(object)
	case json.Unmarshal(raw, &array) == nil:
		for i, value := range array {
			array[i] = normalized(value)
		}
		raw, _ = json.Marshal(array)
	}
	return raw
}
