package matrix

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// jsonLimit is more than the largest event with every character escaped. It
	// bounds the parser's depth.
	jsonLimit  = 16 * eventLimit
	maxInteger = 1<<53 - 1
)

// fields is a JSON object, read one level deep. Of two equal keys the last wins,
// as on the server.
type fields map[string]gjson.Result

// fieldsOf is empty for anything but an object.
func fieldsOf(value gjson.Result) fields {
	if !value.IsObject() {
		return nil
	}
	found := fields{}
	for key, field := range value.ForEach {
		found[key.Str] = field
	}
	return found
}

func parseObject(body []byte) (fields, *fake.Refusal) {
	if len(body) > jsonLimit {
		return nil, eventTooLarge
	}
	if !utf8.Valid(body) || !fake.ValidJSON(body) {
		return nil, badRequest("M_NOT_JSON", "Content not JSON.")
	}
	parsed := fieldsOf(gjson.ParseBytes(body))
	if parsed == nil {
		return nil, badJSON("Content must be a JSON object.")
	}
	return parsed, nil
}

// withJSON refuses a request whose body is not a JSON object.
func withJSON(handle handler) handler {
	return func(r request) fake.Response {
		if _, refusal := parseObject(r.Body); refusal != nil {
			return r.Refuse(refusal)
		}
		return handle(r)
	}
}

func (f fields) requireStrings(keys ...string) *fake.Refusal {
	for _, key := range keys {
		if value, present := f[key]; !present {
			return invalid("'" + key + "' not in content")
		} else if value.Type != gjson.String {
			return invalid("'" + key + "' not a string type")
		}
	}
	return nil
}

func (f fields) checkMentions() *fake.Refusal {
	value, present := f["m.mentions"]
	if !present {
		return nil
	}
	mentions := fieldsOf(value)
	room, users := mentions["room"], mentions["user_ids"]
	notString := func(user gjson.Result) bool { return user.Type != gjson.String }
	switch {
	case mentions == nil:
		return badJSON(value.Raw + " is not of type 'object'")
	case room.Exists() && !room.IsBool():
		return badJSON(room.Raw + " is not of type 'boolean'")
	case users.Exists() && !users.IsArray():
		return badJSON(users.Raw + " is not of type 'array'")
	case slices.ContainsFunc(users.Array(), notString):
		return badJSON("a user id is not of type 'string'")
	default:
		return nil
	}
}

func (f fields) mentionsRoom() bool { return fieldsOf(f["m.mentions"])["room"].Type == gjson.True }

// canonicalSize measures valid JSON as the server would store it, with no
// spaces and the fewest escapes, and refuses what that form cannot hold.
func canonicalSize(source []byte) (int, *fake.Refusal) {
	size, inString := 0, false
	for i := 0; i < len(source); {
		read, written := 1, 1
		var refusal *fake.Refusal
		switch c := source[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			read, written, refusal = measureEscape(source[i:])
		case inString:
		case c <= ' ':
			written = 0
		case c == '-' || '0' <= c && c <= '9':
			read, refusal = measureNumber(source[i:])
			written = read
		}
		if refusal != nil {
			return 0, refusal
		}
		i, size = i+read, size+written
	}
	return size, nil
}

func measureEscape(source []byte) (read, written int, refusal *fake.Refusal) {
	const short, long = len(`\n`), len(`\u0000`)
	switch char := escapedUnit(source); {
	case source[1] == '/':
		return short, 1, nil
	case source[1] != 'u':
		return short, short, nil
	case utf16.IsSurrogate(char):
		if utf16.DecodeRune(char, escapedUnit(source[long:])) == utf8.RuneError {
			// Synapse parses half a pair, and then fails to encode it.
			return 0, 0, serverError
		}
		return 2 * long, utf8.UTFMax, nil
	case strings.ContainsRune("\"\\\b\f\n\r\t", char):
		return long, short, nil
	case char < ' ':
		return long, long, nil
	default:
		return long, utf8.RuneLen(char), nil
	}
}

// escapedUnit reads a leading \uXXXX, or returns 0.
func escapedUnit(source []byte) rune {
	if source[0] != '\\' || source[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(source[2:6]), 16, 16)
	return rune(unit)
}

func measureNumber(source []byte) (length int, refusal *fake.Refusal) {
	for length < len(source) && strings.IndexByte("0123456789+-.eE", source[length]) >= 0 {
		length++
	}
	number := string(source[:length])
	if strings.ContainsAny(number, ".eE") {
		return 0, badJSON("Bad JSON value: float")
	}
	if value, err := strconv.ParseInt(number, 10, 64); err != nil || value > maxInteger || value < -maxInteger {
		return 0, badJSON("JSON integer out of range")
	}
	return length, nil
}
