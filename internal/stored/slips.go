package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var mergeMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})`)

// notJSON names the slips that people make when they merge, paste or edit a file.
func (f Format) notJSON(text []byte, broken *json.SyntaxError) error {
	if marker := mergeMarker.FindIndex(text); marker != nil {
		return fmt.Errorf("line %d has a merge marker: resolve the conflict, or %s", lineAt(text, marker[0]), f.Remedy)
	}
	if err := json.NewDecoder(bytes.NewReader(bytes.TrimSpace(text))).Decode(new(json.RawMessage)); errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is cut short: %s", f.Remedy)
	}
	at := max(0, int(broken.Offset)-1)
	switch before := bytes.TrimRight(text[:at], " \t\r\n"); {
	case (text[at] == '}' || text[at] == ']') && bytes.HasSuffix(before, []byte(",")):
		return fmt.Errorf("line %d has a comma after a last item, which JSON does not allow: remove it", lineAt(text, len(before)))
	case text[at] == '/' || text[at] == '#':
		return fmt.Errorf("line %d has a comment, which JSON does not allow: remove it", lineAt(text, at))
	case bytes.HasPrefix(text[at:], []byte("```")):
		return fmt.Errorf("line %d has a Markdown fence: remove it", lineAt(text, at))
	default:
		return fmt.Errorf("line %d is not JSON (%w): correct it, or %s", lineAt(text, at), broken, f.Remedy)
	}
}

// repeatedField finds a field that an object has twice, in any letter case. A decoder would
// silently take the later one. The decoder must be at a value of valid JSON.
func repeatedField(decoder *json.Decoder) (name string, offset int64) {
	opening, _ := decoder.Token()
	if _, nests := opening.(json.Delim); !nests {
		return "", 0
	}
	for seen := map[string]bool{}; decoder.More(); {
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			name, _ = key.(string)
			if seen[strings.ToLower(name)] {
				return name, decoder.InputOffset()
			}
			seen[strings.ToLower(name)] = true
		}
		if name, offset = repeatedField(decoder); offset > 0 {
			return name, offset
		}
	}
	_, _ = decoder.Token()
	return "", 0
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))
}
