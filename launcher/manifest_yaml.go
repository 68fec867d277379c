package launcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const maxManifestDepth = 64

// mistake is something wrong on one line of a manifest.
type mistake struct {
	line int
	text string
}

func (m *mistake) Error() string { return fmt.Sprintf("%d: %s", m.line, m.text) }

func mistakeAt(t *token.Token, format string, args ...any) *mistake {
	return &mistake{t.Position.Line, fmt.Sprintf(format, args...)}
}

var (
	// YAML allows tabs on a line with no content, and the parser does not.
	emptyLine = regexp.MustCompile(`(?m)^ *\t[ \t]*(#|$)`)
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// Octal and hexadecimal are left out: 0123 is more often an id than it is 83.
	decimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
)

// topLevel gives the entries of the one map that text holds.
func topLevel(text string) ([]*ast.MappingValueNode, *mistake) {
	tokens := lexer.Tokenize(emptyLine.ReplaceAllString(lineEnds.Replace(text), "$1"))
	tokens = slices.DeleteFunc(tokens, func(t *token.Token) bool { return t.Type == token.CommentType })
	if wrong := checkTokens(tokens); wrong != nil {
		return nil, wrong
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return nil, mistakeAt(located.GetToken(), "not valid YAML: %s", located.GetMessage())
	} else if err != nil {
		return nil, &mistake{1, "not valid YAML: " + err.Error()}
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(documents) == 0 {
		return nil, nil
	}
	last := documents[len(documents)-1].Body
	mapping, isMapping := last.(*ast.MappingNode)
	if !isMapping || len(documents) > 1 {
		return nil, mistakeAt(last.GetToken(), `a manifest is one map of keys, such as command: ["python3", "adapter.py"]`)
	}
	return mapping.Values, nil
}

// checkTokens refuses what the parser would be slow on, or would explain badly.
func checkTokens(tokens token.Tokens) *mistake {
	var brackets int
	var indents []int
	indent := func(t *token.Token) {
		if brackets == 0 {
			outer, _ := slices.BinarySearch(indents, t.Position.Column)
			indents = append(indents[:outer], t.Position.Column)
		}
	}
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType:
			indent(t)
		case token.MappingValueType:
			indent(tokens[max(0, i-1)])
		case token.AliasType, token.AnchorType, token.TagType, token.MappingKeyType:
			return mistakeAt(t, "YAML aliases, anchors, tags and ? keys are not read: write the value out, or quote one that begins with %.1s", t.Value)
		case token.StringType:
			if strings.Contains(t.Value, ":\u00a0") || strings.HasPrefix(t.Value, "\u00a0") || strings.HasPrefix(t.Value, "-\u00a0") {
				return mistakeAt(t, "this line has a no-break space, which YAML reads as a letter: type a plain space")
			}
		case token.InvalidType:
			if strings.Contains(t.Error, "\t") || strings.Contains(t.Error, "tab character") {
				return mistakeAt(t, "YAML allows no tab here: indent with spaces")
			}
		default:
		}
		if brackets+len(indents) > maxManifestDepth {
			return mistakeAt(t, "values are nested more than %d deep", maxManifestDepth)
		}
	}
	return nil
}

// eachEntry visits a map, in which no two keys may be the same once folded.
func eachEntry(entries []*ast.MappingValueNode, fold func(string) string, visit func(key *token.Token, value ast.Node) *mistake) *mistake {
	lines := map[string]int{}
	for _, entry := range entries {
		key := entry.Key.GetToken()
		if line, seen := lines[fold(key.Value)]; seen {
			return mistakeAt(key, "%s is already given on line %d: keep one", key.Value, line)
		}
		lines[fold(key.Value)] = key.Position.Line
		if wrong := visit(key, entry.Value); wrong != nil {
			return wrong
		}
	}
	return nil
}

func asTyped(key string) string { return key }

// scalar is a value as it was typed, so 1.10 does not become 1.1.
func scalar(node ast.Node) (string, bool) {
	if literal, ok := node.(*ast.LiteralNode); ok {
		return literal.Value.Value, true
	}
	if node.GetToken().Type == token.ImplicitNullType {
		return "", true
	}
	_, isScalar := node.(ast.ScalarNode)
	return node.GetToken().Value, isScalar
}

// jsonValue gives what encoding/json writes as the same value, each digit kept.
func jsonValue(node ast.Node) (any, *mistake) {
	switch n := node.(type) {
	case *ast.MappingNode:
		fields := map[string]any{}
		return fields, eachEntry(n.Values, asTyped, func(key *token.Token, value ast.Node) (wrong *mistake) {
			fields[key.Value], wrong = jsonValue(value)
			return wrong
		})
	case *ast.SequenceNode:
		items := make([]any, len(n.Values))
		for i, item := range n.Values {
			var wrong *mistake
			if items[i], wrong = jsonValue(item); wrong != nil {
				return nil, wrong
			}
		}
		return items, nil
	case *ast.NullNode:
		return nil, nil
	case *ast.BoolNode:
		return n.Value, nil
	}
	text, _ := scalar(node)
	switch kind := node.GetToken().Type; {
	case kind == token.SingleQuoteType, kind == token.DoubleQuoteType, node.Type() == ast.LiteralType:
		return text, nil
	case decimal.MatchString(text):
		return json.Number(text), nil
	case kind == token.StringType:
		return text, nil
	default:
		return nil, mistakeAt(node.GetToken(), "%s could be text or a number: quote it, or write it in plain decimal", text)
	}
}
