package protocol

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/conform/conform/lifecycle"
)

// Schema is the JSON Schema of the protocol. For each method, its $defs hold
// METHOD.params and METHOD.result.
//
//go:embed schema.json
var Schema []byte

var definitions = sync.OnceValue(func() map[string]*jsonschema.Schema {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema))
	if err != nil {
		panic(err)
	}
	const location = "urn:conform:protocol"
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(location, document); err != nil {
		panic(err)
	}
	compiled := map[string]*jsonschema.Schema{}
	for name := range document.(map[string]any)["$defs"].(map[string]any) {
		compiled[name] = compiler.MustCompile(location + "#/$defs/" + name)
	}
	return compiled
})

// Validate checks JSON against one of the schema's $defs. The error wraps
// lifecycle.ErrMalformed, and names the first field that does not fit.
func Validate(definition string, raw []byte) error {
	var value any
	if err := json.Unmarshal(raw, &value); err != nil {
		return fmt.Errorf("%w: %w", lifecycle.ErrMalformed, err)
	}
	mismatch, ok := errors.AsType[*jsonschema.ValidationError](definitions()[definition].Validate(value))
	if !ok {
		return nil
	}
	for len(mismatch.Causes) > 0 {
		mismatch = mismatch.Causes[0]
	}
	return fmt.Errorf("%w: %s", lifecycle.ErrMalformed, strings.TrimPrefix(mismatch.Error(), "at '': "))
}

// decode validates raw, and reads it into target unless that is nil.
func decode(definition string, raw json.RawMessage, target any) error {
	if err := Validate(definition, raw); err != nil || target == nil {
		return err
	}
	if err := json.Unmarshal(raw, target); err != nil {
		return fmt.Errorf("%w: %w", lifecycle.ErrMalformed, err)
	}
	return nil
}
