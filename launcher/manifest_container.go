package launcher

import (
	"path"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/conform/conform/launcher/internal/program"
)

const wantContainer = "want an image, such as my-adapter:1.2, or a map such as {dockerfile: Dockerfile}"

func readContainer(m *manifest, value ast.Node) (wrong *mistake) {
	c, at := &program.Container{}, value.GetToken()
	m.container, m.containerAt = c, at
	if mapping, ok := value.(*ast.MappingNode); ok {
		wrong = eachEntry(mapping.Values, strings.ToLower, func(key *token.Token, value ast.Node) *mistake {
			return readContainerEntry(c, key, value)
		})
	} else if image, ok := scalar(value); ok {
		c.Image = strings.TrimSpace(image)
	}
	switch builds := c.Dockerfile != "" || c.Context != ""; {
	case wrong != nil:
		return wrong
	case c.Image == "" && !builds:
		return mistakeAt(at, wantContainer)
	case c.Image != "" && builds:
		return mistakeAt(at, "image names an image that exists, and dockerfile and context build one: keep one of the two")
	case strings.Contains(path.Base(c.Image), "Dockerfile"):
		return mistakeAt(at, "%s is no image's name: write container: {dockerfile: %[1]s}", c.Image)
	case strings.HasPrefix(c.Image, "."):
		return mistakeAt(at, "%s is no image's name: write container: {context: %[1]s}", c.Image)
	}
	return nil
}

func readContainerEntry(c *program.Container, key *token.Token, value ast.Node) (wrong *mistake) {
	name := strings.ToLower(key.Value)
	field, known := map[string]*string{"image": &c.Image, "dockerfile": &c.Dockerfile, "context": &c.Context}[name]
	text, isScalar := scalar(value)
	switch {
	case !known && name != "command":
		return mistakeAt(key, "unknown key %q: the keys are command, context, dockerfile, image", key.Value)
	case value.Type() == ast.NullType:
	case name == "command":
		c.Command, wrong = words(value)
	case !isScalar:
		return mistakeAt(key, "%s must have one value", key.Value)
	default:
		*field = strings.TrimSpace(text)
	}
	return wrong
}

// containerConflict is checked last, since the keys come in any order.
func (m *manifest) containerConflict() *mistake {
	if m.container == nil || m.command == nil {
		return nil
	}
	return mistakeAt(m.containerAt, "container and command each start the adapter: remove command, or move it under container to run it in the image")
}
