package nextcloudtalkadapter

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

type activity struct {
	Type   string
	Actor  struct{ ID, Name string }
	Object struct{ ID, Content string }
	Target struct{ ID, Name string }
}

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	signature := strings.ToLower(push.Header.Get("X-Nextcloud-Talk-Signature"))
	if !transport.Proves(signature, a.sign(push.Header.Get("X-Nextcloud-Talk-Random"), string(body))) {
		return http.StatusUnauthorized, nil
	}
	var pushed activity
	if json.Unmarshal(body, &pushed) != nil {
		return http.StatusBadRequest, nil
	} else if pushed.Type != "Create" {
		return http.StatusOK, nil
	}
	return a.Pass(ctx, lifecycle.Event{Message: lifecycle.Message{
		ID:       pushed.Object.ID,
		Target:   lifecycle.Target{Kind: a.kindOf(ctx, pushed.Target.ID), ID: pushed.Target.ID, Label: pushed.Target.Name},
		Sender:   &lifecycle.Sender{ID: pushed.Actor.ID, Name: pushed.Actor.Name},
		Payloads: []lifecycle.Payload{{Text: textOf(pushed.Object.Content), Format: lifecycle.Markdown}},
	}}), nil
}

// textOf reads a note's content, which is JSON inside a string, and puts a name in the place
// of each placeholder.
func textOf(content string) string {
	var note struct {
		Message    string
		Parameters map[string]struct{ Name string }
	}
	// With no parameters the map comes as a list, which leaves the rest readable.
	_ = json.Unmarshal([]byte(content), &note)
	var names []string
	for placeholder, parameter := range note.Parameters {
		names = append(names, "{"+placeholder+"}", parameter.Name)
	}
	return strings.NewReplacer(names...).Replace(note.Message)
}
