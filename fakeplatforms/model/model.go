package model

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// Host is the real service's.
	Host = "api.openai.com"
	// Name is that of the one model that is listed. Any name is served.
	Name = "conform"

	maxRequestBytes = 32 << 20
)

type object = map[string]any

// Prompt is what a client asks.
type Prompt struct {
	// Text joins the turns that follow the model's own last one, and Earlier all the others.
	Text, Earlier string
	Streamed      bool
}

// Answerer gives the pieces of an answer, which it may hold back until ctx ends. Nil is
// a server error.
type Answerer func(ctx context.Context, prompt Prompt) iter.Seq[string]

// Handler serves the API under any base path, and takes any key.
func Handler(answer Answerer) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "/chat/completions"):
			serve(w, r, answer, "messages", completion)
		case strings.HasSuffix(path, "/responses"):
			serve(w, r, answer, "input", response)
		case strings.HasSuffix(path, "/models"):
			writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": Name, "object": "model", "created": 0, "owned_by": Name}}})
		default:
			refuse(w, http.StatusNotFound, "invalid_request_error", "conform's model serves only chat/completions, responses and models")
		}
	})
}

// wording gives the whole of an answer. On its way it sends the events of a stream.
type wording func(request gjson.Result, pieces iter.Seq[string], send func(name string, data any)) object

func serve(w http.ResponseWriter, r *http.Request, answer Answerer, turns string, word wording) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil || !json.Valid(body) {
		refuse(w, http.StatusBadRequest, "invalid_request_error", "the body must be JSON, of at most 32 MiB")
		return
	}
	request := gjson.ParseBytes(body)
	prompt := promptOf(request.Get(turns).Array())
	prompt.Streamed = request.Get("stream").Bool()
	switch pieces := answer(r.Context(), prompt); {
	case pieces == nil:
		refuse(w, http.StatusInternalServerError, "server_error", "the model is out of order")
	case prompt.Streamed:
		w.Header().Set("Content-Type", "text/event-stream")
		word(request, pieces, func(name string, data any) { writeEvent(w, name, data) })
	default:
		writeJSON(w, http.StatusOK, word(request, pieces, func(string, any) {}))
	}
}

func promptOf(turns []gjson.Result) Prompt {
	answered := 0
	for i, turn := range turns {
		if turn.Get("role").Str == "assistant" {
			answered = i + 1
		}
	}
	return Prompt{Earlier: textOf(turns[:answered]), Text: textOf(turns[answered:])}
}

func textOf(turns []gjson.Result) string {
	var texts []string
	for _, turn := range turns {
		// A turn, its content and each part of that may be a bare string.
		for _, part := range append(turn.Get("content").Array(), turn) {
			if text := part.Str + part.Get("text").Str; text != "" {
				texts = append(texts, text)
			}
		}
	}
	return strings.Join(texts, "\n")
}

func writeEvent(w http.ResponseWriter, name string, data any) {
	line, isText := data.(string)
	if !isText {
		encoded, _ := json.Marshal(data)
		line = string(encoded)
	}
	if name != "" {
		_, _ = io.WriteString(w, "event: "+name+"\n")
	}
	_, _ = io.WriteString(w, "data: "+line+"\n\n")
	_ = http.NewResponseController(w).Flush()
}

func refuse(w http.ResponseWriter, status int, kind, text string) {
	writeJSON(w, status, object{"error": object{"message": text, "type": kind, "param": nil, "code": nil}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
