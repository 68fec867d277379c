package launcher

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/conform/conform/fakeplatforms/registry"
)

// manifestKeys reads each key's value into a manifest.
var manifestKeys = map[string]func(*manifest, ast.Node) *mistake{
	"platform":     readPlatform,
	"build":        func(m *manifest, value ast.Node) (wrong *mistake) { m.build, wrong = words(value); return wrong },
	"command":      func(m *manifest, value ast.Node) (wrong *mistake) { m.command, wrong = words(value); return wrong },
	"container":    readContainer,
	"env":          readEnv,
	"config":       readConfig,
	"require":      readRequire,
	"prompt":       func(m *manifest, value ast.Node) *mistake { return readText(&m.prompt, value, "/echo {marker}") },
	"webhook":      func(m *manifest, value ast.Node) *mistake { return readText(&m.webhook, value, "/events") },
	"files":        readFiles,
	"capabilities": func(m *manifest, value ast.Node) *mistake { return readCapabilities(m, nil, value) },
}

func (m *manifest) parse(text string) *mistake {
	entries, wrong := topLevel(text)
	if wrong != nil {
		return wrong
	}
	return eachEntry(entries, strings.ToLower, func(key *token.Token, value ast.Node) *mistake {
		read, known := manifestKeys[strings.ToLower(key.Value)]
		if !known {
			return mistakeAt(key, "unknown key %q: the keys are %s", key.Value, strings.Join(slices.Sorted(maps.Keys(manifestKeys)), ", "))
		}
		if value.Type() == ast.NullType {
			return nil
		}
		wrong := read(m, value)
		if wrong != nil {
			wrong.text = key.Value + ": " + wrong.text
		}
		return wrong
	})
}

func readPlatform(m *manifest, value ast.Node) *mistake {
	name, ok := scalar(value)
	if !ok {
		return mistakeAt(value.GetToken(), "want one name, such as telegram")
	}
	dialect, err := registry.Find(strings.TrimSpace(name))
	if err != nil {
		return mistakeAt(value.GetToken(), "%s", err)
	}
	m.platform = dialect.Profile().Name
	return nil
}

func words(value ast.Node) (words []string, _ *mistake) {
	const want = `want a list of words, such as ["python3", "adapter.py"]`
	if line, ok := scalar(value); ok && strings.TrimSpace(line) != "" {
		return nil, mistakeAt(value.GetToken(), "want a list of words, since no shell reads it: write %s", asList(line))
	}
	list, ok := value.(*ast.SequenceNode)
	if !ok {
		return nil, mistakeAt(value.GetToken(), want)
	}
	for _, item := range list.Values {
		word, ok := scalar(item)
		if !ok {
			return nil, mistakeAt(item.GetToken(), "%s. Quote a word that has a colon or a bracket", want)
		}
		words = append(words, word)
	}
	if len(words) == 0 || words[0] == "" {
		return nil, mistakeAt(value.GetToken(), want)
	}
	return words, nil
}

// asList writes a command line as a manifest must have it.
func asList(line string) string {
	list := strings.Fields(line)
	if strings.ContainsAny(line, `&|;<>$*"'=`) {
		list = []string{"sh", "-c", strings.TrimSpace(line)}
	}
	for i, word := range list {
		list[i] = strconv.Quote(word)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func readEnv(m *manifest, value ast.Node) *mistake {
	mapping, ok := value.(*ast.MappingNode)
	if !ok {
		return mistakeAt(value.GetToken(), "want a map of names to values, such as {LOG_LEVEL: debug}")
	}
	return eachEntry(mapping.Values, asTyped, func(name *token.Token, value ast.Node) *mistake {
		text, ok := scalar(value)
		if !ok || name.Value == "" || strings.Contains(name.Value, "=") {
			return mistakeAt(name, "%q must be a name with one value, such as LOG_LEVEL: debug", name.Value)
		}
		m.env = append(m.env, name.Value+"="+text)
		return nil
	})
}

func readConfig(m *manifest, value ast.Node) *mistake {
	if value.Type() != ast.MappingType {
		return mistakeAt(value.GetToken(), "want a map of keys to values")
	}
	config, wrong := jsonValue(value)
	m.config, _ = json.Marshal(config)
	return wrong
}

// readRequire leaves the names to whoever holds a run to them.
func readRequire(m *manifest, value ast.Node) *mistake {
	items := []ast.Node{value}
	if list, ok := value.(*ast.SequenceNode); ok {
		items = list.Values
	}
	for _, item := range items {
		name, ok := scalar(item)
		if !ok {
			return mistakeAt(item.GetToken(), "want a list such as [exactly-once, media=at-most-once, live.edit]")
		}
		m.require = append(m.require, name)
	}
	return nil
}
