package reports

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Format writes a report in one kind of file.
type Format func(io.Writer, *Report) error

var formats = map[string]Format{
	".html": WriteHTML,
	".json": WriteJSON,
	".md":   WriteMarkdown,
	".xml":  WriteJUnit,
}

// FormatOf picks a file's format by its extension.
func FormatOf(path string) (Format, error) { return byExtension(formats, path) }

func byExtension[F any](choices map[string]F, path string) (F, error) {
	format, known := choices[strings.ToLower(filepath.Ext(path))]
	if !known {
		return format, fmt.Errorf("the name must end in %s", strings.Join(slices.Sorted(maps.Keys(choices)), " or "))
	}
	return format, nil
}
