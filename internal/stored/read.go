package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is one kind of JSON file.
type Format struct {
	// Name is what errors call such a file, and Remedy says how to get a sound one.
	Name, Remedy string
	// VersionField holds the format's version, of which Newest is the last that is read.
	VersionField string
	Newest       int
	MaxMiB       int
	// Strict refuses unknown fields. In a file that people edit, they are slips.
	Strict bool
}

// ErrEmpty is the cause of the error for a file that holds nothing.
var ErrEmpty = errors.New("it is empty")

var mergeMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

// Read decodes a file, which is UTF-8 or has a byte order mark.
func (f Format) Read(path string, into any) error {
	text, err := f.text(path)
	if err == nil {
		err = f.decode(text, into)
	}
	if err != nil {
		return f.Unreadable(path, err)
	}
	return nil
}

// Unreadable is the error for a file that has something wrong with it.
func (f Format) Unreadable(path string, cause error) error {
	return fmt.Errorf("cannot read the %s %s: %w", f.Name, path, cause)
}

func (f Format) text(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	limit := f.MaxMiB << 20
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a %s", f.MaxMiB, f.Name)
	}
	return text, withoutPath(err)
}

func (f Format) decode(text []byte, into any) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return fmt.Errorf("%w: %s", ErrEmpty, f.Remedy)
	}
	// The version comes first, since a later format may not fit this one's fields.
	var fields map[string]json.RawMessage
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &fields)); ok {
		return f.notJSON(text, broken)
	}
	var version int
	switch err := json.Unmarshal(fields[f.VersionField], &version); {
	case err != nil || version < 1:
		return fmt.Errorf("it has no %s that is a whole number from 1, so it is not a %s of conform's", f.VersionField, f.Name)
	case version > f.Newest:
		return fmt.Errorf("it has the newer format %d, and this conform reads up to %d: use a later release", version, f.Newest)
	case !utf8.Valid(text):
		return errors.New("it is not UTF-8: save it as that")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if f.Strict {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", lineAt(text, int(mistyped.Offset)), mistyped.Field, mistyped.Value)
	} else if err != nil {
		return fmt.Errorf("%s: correct or remove it", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (f Format) notJSON(text []byte, broken *json.SyntaxError) error {
	if marker := mergeMarker.FindIndex(text); marker != nil {
		return fmt.Errorf("line %d has a merge marker: resolve the conflict, or %s", lineAt(text, marker[0]), f.Remedy)
	}
	if err := json.NewDecoder(bytes.NewReader(bytes.TrimSpace(text))).Decode(new(json.RawMessage)); errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short: %s", f.Remedy)
	}
	return fmt.Errorf("line %d is not JSON (%w): correct it, or %s", lineAt(text, int(broken.Offset)-1), broken, f.Remedy)
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))
}
