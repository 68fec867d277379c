package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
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
	// Strict refuses fields that are unknown or given twice. In a file that people edit, they are slips.
	Strict bool
}

// ErrEmpty is the cause of the error for a file that holds nothing.
var ErrEmpty = errors.New("it is empty")

// Read decodes the file at a path, which its errors name.
func (f Format) Read(path string, into any) error {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		err = f.Decode(file, into)
	}
	if err != nil {
		return f.Unreadable(path, withoutPath(err))
	}
	return nil
}

// Unreadable is the error for a file that has something wrong with it.
func (f Format) Unreadable(path string, cause error) error {
	return fmt.Errorf("cannot read the %s %s: %w", f.Name, path, cause)
}

// Decode reads a file's content, which is UTF-8 or has a byte order mark.
func (f Format) Decode(file io.Reader, into any) error {
	limit := f.MaxMiB << 20
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	switch {
	case err != nil:
		return err
	case len(text) > limit:
		return fmt.Errorf("it is larger than %d MiB, the limit for a %s", f.MaxMiB, f.Name)
	case len(bytes.TrimSpace(text)) == 0:
		return fmt.Errorf("%w: %s", ErrEmpty, f.Remedy)
	default:
		return f.parse(text, into)
	}
}

func (f Format) parse(text []byte, into any) error {
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{}))); ok {
		return f.notJSON(text, broken)
	}
	// The version comes first, since a later format may not fit this one's fields.
	given := gjson.GetBytes(text, f.VersionField).Raw
	switch version, err := strconv.Atoi(given); {
	case given == "":
		return fmt.Errorf("it has no %s, so it is not a %s of conform's", f.VersionField, f.Name)
	case err != nil || version < 1:
		return fmt.Errorf("its %s is %.20s: write a plain whole number, such as %d", f.VersionField, given, f.Newest)
	case version > f.Newest:
		return fmt.Errorf("it has the newer format %d, and this conform reads up to %d: use a later release", version, f.Newest)
	case !utf8.Valid(text):
		return errors.New("it is not UTF-8: save it as that")
	}
	// A decoder would copy the text, which for a report is large.
	decode := func(into any) error { return json.Unmarshal(text, into) }
	if f.Strict {
		walker := json.NewDecoder(bytes.NewReader(text))
		walker.UseNumber()
		if name, offset := repeatedField(walker); offset > 0 {
			return fmt.Errorf("line %d gives %q a second time: keep one", lineAt(text, int(offset)), name)
		}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		decode = decoder.Decode
	}
	err := decode(into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", lineAt(text, int(mistyped.Offset)), mistyped.Field, mistyped.Value)
	} else if err != nil {
		return fmt.Errorf("%s: correct or remove it", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
