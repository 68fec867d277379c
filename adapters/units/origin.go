package units

import (
	"encoding/json"

	"github.com/conform/conform/lifecycle"
)

// ReadOrigin decodes an origin from a message's hidden data, where anyone may have put
// anything. A malformed one is none.
func ReadOrigin(hidden any) *lifecycle.Origin {
	var origin lifecycle.Origin
	if encoded, err := json.Marshal(hidden); err != nil || json.Unmarshal(encoded, &origin) != nil || origin.Source == "" {
		return nil
	}
	return &origin
}
