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
	".json": WriteJSON,
}

// FormatOf picks a file's format by its extension.
func FormatOf(path string) (Format, error) {
	if format := formats[strings.ToLower(filepath.Ext(path))]; format != nil {
		return format, nil
	}
	return nil, fmt.Errorf("the name must end in %s", strings.Join(slices.Sorted(maps.Keys(formats)), " or "))
}
