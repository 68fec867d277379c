package launcher

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

const maxManifestDepth = 64

// manifestKeys reads each key's value into a manifest.
var manifestKeys = map[string]func(*manifest, ast.Node) error{
	"platform":     readPlatform,
	"build":        func(m *manifest, value ast.Node) (err error) { m.build, err = words(value); return err },
	"command":      func(m *manifest, value ast.Node) (err error) { m.command, err = words(value); return err },
	"env":          readEnv,
	"config":       func(m *manifest, value ast.Node) (err error) { m.config, err = object(value); return err },
	"capabilities": readCapabilities,
}

// parseManifest gives an error that begins with the number of the line at fault.
func parseManifest(text []byte) (m manifest, err error) {
	entries, err := topLevel(text)
	if err != nil {
		return m, err
	}
	seen := map[string]bool{}
	for _, entry := range entries {
		typed, line := entry.Key.GetToken().Value, entry.Key.GetToken().Position.Line
		key := strings.ToLower(typed)
		read, known := manifestKeys[key]
		switch {
		case !known:
			return m, fmt.Errorf("%d: unknown key %q: the keys are %s", line, typed, strings.Join(slices.Sorted(maps.Keys(manifestKeys)), ", "))
		case seen[key]:
			return m, fmt.Errorf("%d: %s is given twice: keep one", line, key)
		case entry.Value.Type() == ast.NullType:
			continue
		}
		seen[key] = true
		if err := read(&m, entry.Value); err != nil {
			return m, atLine(line, key, err)
		}
	}
	return m, nil
}

func atLine(line int, what string, err error) error {
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		line, err = located.GetToken().Position.Line, errors.New(located.GetMessage())
	}
	return fmt.Errorf("%d: %s: %w", line, what, err)
}

func topLevel(text []byte) ([]*ast.MappingValueNode, error) {
	tokens := lexer.Tokenize(string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	depth := 0
	for _, t := range tokens {
		depth += map[token.Type]int{token.SequenceStartType: 1, token.MappingStartType: 1, token.SequenceEndType: -1, token.MappingEndType: -1}[t.Type]
		if depth > maxManifestDepth {
			return nil, fmt.Errorf("%d: values are nested more than %d deep", t.Position.Line, maxManifestDepth)
		} else if t.Type == token.AliasType {
			return nil, fmt.Errorf("%d: YAML aliases are not read: write the value out, or quote one that begins with *", t.Position.Line)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, atLine(1, "not valid YAML", err)
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(documents) == 0 {
		return nil, nil
	}
	last := documents[len(documents)-1].Body
	mapping, isMapping := last.(*ast.MappingNode)
	if !isMapping || len(documents) > 1 {
		return nil, fmt.Errorf("%d: a manifest is one map of keys, such as command: [\"python3\", \"adapter.py\"]", last.GetToken().Position.Line)
	}
	return mapping.Values, nil
}

// scalar is a value as it was typed, so 1.10 does not become 1.1.
func scalar(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.LiteralNode:
		return n.Value.Value, true
	case *ast.NullNode:
		return "", true
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return n.GetToken().Value, true
	default:
		return "", false
	}
}

func readPlatform(m *manifest, value ast.Node) error {
	name, ok := scalar(value)
	if !ok {
		return errors.New("want one name, such as telegram")
	}
	dialect, err := registry.Find(strings.TrimSpace(name))
	if err == nil {
		m.platform = dialect.Profile().Name
	}
	return err
}

func words(value ast.Node) (words []string, err error) {
	if line, ok := scalar(value); ok {
		listed, _ := json.Marshal(strings.Fields(line))
		return nil, fmt.Errorf("want a list of words, since no shell reads it: write %s", strings.ReplaceAll(string(listed), `","`, `", "`))
	}
	wrong := errors.New(`want a list of words, such as ["python3", "adapter.py"]`)
	list, ok := value.(*ast.SequenceNode)
	if !ok {
		return nil, wrong
	}
	for _, item := range list.Values {
		word, ok := scalar(item)
		if !ok {
			return nil, wrong
		}
		words = append(words, word)
	}
	if len(words) == 0 || words[0] == "" {
		return nil, wrong
	}
	return words, nil
}

func readEnv(m *manifest, value ast.Node) error {
	mapping, ok := value.(*ast.MappingNode)
	if !ok {
		return errors.New("want a map of names to values, such as {LOG_LEVEL: debug}")
	}
	for _, entry := range mapping.Values {
		name := entry.Key.GetToken().Value
		text, ok := scalar(entry.Value)
		if !ok || name == "" || strings.Contains(name, "=") {
			return fmt.Errorf("%q must be a name with one value", name)
		}
		m.env = append(m.env, name+"="+text)
	}
	return nil
}

func object(value ast.Node) (json.RawMessage, error) {
	if value.Type() != ast.MappingType {
		return nil, errors.New("want a map of keys to values")
	}
	var decoded map[string]any
	if err := yaml.NodeToValue(value, &decoded); err != nil {
		return nil, err
	}
	return json.Marshal(decoded)
}

func readCapabilities(m *manifest, value ast.Node) (err error) {
	if m.capabilities, err = object(value); err != nil {
		return err
	}
	if err := protocol.Validate("capabilities", m.capabilities); err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), lifecycle.ErrMalformed.Error()+": "))
	}
	// The protocol ignores a field that it does not know. Here that would hide a typo.
	return yaml.NodeToValue(value, new(lifecycle.Capabilities), yaml.Strict())
}
