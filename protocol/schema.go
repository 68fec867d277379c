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
	schema, defined := definitions()[definition]
	if !defined {
		return fmt.Errorf("the schema does not define %q", definition)
	}
	var value any
	if err := json.Unmarshal(raw, &value); err != nil {
		return fmt.Errorf("%w: %w", lifecycle.ErrMalformed, err)
	}
	mismatch, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !ok {
		return nil
	}
	return fmt.Errorf("%w: %s", lifecycle.ErrMalformed, strings.TrimPrefix(firstCause(mismatch), "at '': "))
}

// firstCause goes by the alphabet, since the validator's own order changes from run to run.
func firstCause(mismatch *jsonschema.ValidationError) string {
	if len(mismatch.Causes) == 0 {
		return mismatch.Error()
	}
	first := firstCause(mismatch.Causes[0])
	for _, cause := range mismatch.Causes[1:] {
		first = min(first, firstCause(cause))
	}
	return first
}
