package launcher

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"
)

func (m manifest) isOfBot() bool { return m.prompt != "" || m.webhook != "" || m.files != nil }

func readText(into *string, value ast.Node, example string) *mistake {
	text, ok := scalar(value)
	if !ok {
		return mistakeAt(value.GetToken(), "want one line of text in quotes, such as %q", example)
	}
	*into = strings.TrimSpace(text)
	return nil
}

// readFiles takes text as it is, and writes a map or a list as JSON.
func readFiles(m *manifest, value ast.Node) *mistake {
	mapping, ok := value.(*ast.MappingNode)
	if !ok {
		return mistakeAt(value.GetToken(), `want a map of file names to their content, such as {bot.json: {token: "${CONFORM_TOKEN}"}}`)
	}
	m.files = map[string]string{}
	return eachEntry(mapping.Values, filepath.Clean, func(name *token.Token, value ast.Node) *mistake {
		if !filepath.IsLocal(name.Value) {
			return mistakeAt(name, "%q must be a path inside the state folder", name.Value)
		}
		text, isText := scalar(value)
		if !isText {
			content, wrong := jsonValue(value)
			if wrong != nil {
				return wrong
			}
			encoded, _ := json.MarshalIndent(content, "", "  ")
			text = string(encoded)
		}
		m.files[name.Value] = text
		return nil
	})
}
