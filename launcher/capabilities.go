package launcher

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// readCapabilities reads each value under path by itself, to name the line of a wrong one.
func readCapabilities(m *manifest, path []string, node ast.Node) *mistake {
	if mapping, ok := node.(*ast.MappingNode); ok {
		return eachEntry(mapping.Values, strings.ToLower, func(key *token.Token, value ast.Node) *mistake {
			return readCapabilities(m, append(slices.Clip(path), key.Value), value)
		})
	}
	value, wrong := jsonValue(node)
	if wrong != nil {
		return wrong
	}
	if text, ok := value.(string); ok {
		value = strings.ToLower(text)
		if strings.EqualFold(strings.Join(path, "."), "receive.ackPolicy") {
			value = map[string]any{"kind": value}
		}
	}
	for _, key := range slices.Backward(path) {
		value = map[string]any{key: value}
	}
	object, _ := json.Marshal(value)
	if problem := misfit(object); problem != "" {
		return mistakeAt(node.GetToken(), "%s", strings.TrimPrefix(strings.Join(path, ".")+": "+problem, ": "))
	}
	m.capabilities = append(m.capabilities, object)
	return nil
}

var wanted = map[reflect.Kind]string{
	reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Int64: "a whole number",
	reflect.String: "a word", reflect.Struct: "a map of keys to values",
}

// misfit says why an object is not a set of capabilities, if it is not.
func misfit(object []byte) string {
	var capabilities lifecycle.Capabilities
	// An ack policy needs a kind, and its reason is read without it.
	capabilities.Receive.AckPolicy.Kind = lifecycle.AckAfterRecord
	decoder := json.NewDecoder(bytes.NewReader(object))
	// The protocol ignores a field that it does not know. Here that would hide a typo.
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&capabilities)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return "want " + wanted[mismatch.Type.Kind()]
	} else if err != nil {
		return "there is no such capability: docs/protocol.md lists them"
	}
	// The schema knows each name in one letter case only.
	canonical, _ := json.Marshal(capabilities)
	if err := protocol.Validate("capabilities", canonical); err != nil {
		return strings.TrimPrefix(err.Error(), lifecycle.ErrMalformed.Error()+": ")
	}
	return ""
}

// declaring lays the manifest's capabilities over those that a subject declares.
func (m manifest) declaring(subject crashsim.Subject) crashsim.Subject {
	if m.capabilities == nil {
		return subject
	}
	return redeclared{subject, m.capabilities}
}

type redeclared struct {
	crashsim.Subject
	capabilities []json.RawMessage
}

func (r redeclared) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	instance, err := r.Subject.Start(ctx, watch)
	if err != nil {
		return nil, err
	}
	description := instance.Describe()
	for _, object := range r.capabilities {
		// The manifest's reader has checked that it fits.
		_ = json.Unmarshal(object, &description.Capabilities)
	}
	return described{instance, description}, nil
}

type described struct {
	crashsim.Instance
	description lifecycle.Description
}

func (d described) Describe() lifecycle.Description { return d.description }

func (d described) Usage() crashsim.Usage { return usageOf(d.Instance) }
