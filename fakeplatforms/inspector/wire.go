package inspector

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxBody = 1 << 20

// refusal is an error with a status of its own. Any other is a 400.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// endpoint gives a value or an error, to be sent as JSON.
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := e(r)
	answer(w, value, err)
}

// methods is the endpoints of one path. ServeMux would refuse the other methods in plain text.
type methods map[string]endpoint

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if endpoint, ok := m[r.Method]; ok {
		endpoint.ServeHTTP(w, r)
		return
	}
	allowed := listOf(slices.Sorted(maps.Keys(m)))
	w.Header().Set("Allow", allowed)
	answer(w, nil, refuse(http.StatusMethodNotAllowed, "%s does not take %s: use %s", r.URL.Path, r.Method, allowed))
}

func answer(w http.ResponseWriter, value any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		status := http.StatusBadRequest
		if refused, ok := errors.AsType[refusal](err); ok {
			status = refused.status
		}
		w.WriteHeader(status)
		value = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(value)
}

// decode reads a body into a struct. No body is an empty object.
func decode[Body any](r *http.Request, into *Body) error {
	data, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	contentType := r.Header.Get("Content-Type")
	switch mediaType, _, _ := mime.ParseMediaType(contentType); {
	case err != nil:
		return fmt.Errorf("the body is cut short (%w): send it again", err)
	case mediaType != "application/json" && (contentType != "" || len(data) > 0):
		return refuse(http.StatusUnsupportedMediaType, "the Content-Type is %q: send application/json, as curl --json does", contentType)
	case len(data) == 0:
		return nil
	case len(data) > maxBody:
		return refuse(http.StatusRequestEntityTooLarge, "the body is too large: send at most 1 MiB")
	case !utf8.Valid(data):
		return errors.New("the body is not UTF-8: send it in that encoding")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	// A Decoder alone would take the first of two values.
	if err = json.Unmarshal(data, new(json.RawMessage)); err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "the body"), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%s. Send a JSON object like %s", strings.TrimPrefix(err.Error(), "json: "), outline[Body]())
	}
	return nil
}

// outline shows the fields of a body, with their types.
func outline[Body any]() string {
	var fields []string
	for field := range reflect.TypeFor[Body]().Fields() {
		kind := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Slice: "[string]"}[field.Type.Kind()]
		fields = append(fields, field.Tag.Get("json")+": "+kind)
	}
	return "{" + listOf(fields) + "}"
}

func listOf[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
