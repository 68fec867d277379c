package whatsappadapter

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

var atNumber = regexp.MustCompile(`@\d+`)

// change has no messages when it holds the statuses of our own sends.
type change struct {
	Metadata struct {
		Number string `json:"display_phone_number"`
		ID     string `json:"phone_number_id"`
	}
	Contacts []struct {
		ID      string `json:"wa_id"`
		Profile struct{ Name string }
	}
	Messages []struct {
		ID, From               string
		GroupID                string `json:"group_id"`
		Text                   struct{ Body string }
		Image, Video, Document struct{ Caption string }
	}
}

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	connection := a.Account.Connection
	if query := push.URL.Query(); push.Method == http.MethodGet {
		if !transport.Proves(query.Get("hub.verify_token"), connection["verifyToken"]) {
			return http.StatusForbidden, nil
		}
		return http.StatusOK, query.Get("hub.challenge")
	}
	if !transport.Proves(push.Header.Get("X-Hub-Signature-256"), "sha256="+hex.EncodeToString(transport.HMAC(connection["appSecret"], body))) {
		return http.StatusUnauthorized, nil
	}
	var pushed struct {
		Entry []struct{ Changes []struct{ Value change } }
	}
	if json.Unmarshal(body, &pushed) != nil {
		return http.StatusBadRequest, nil
	}
	var events []lifecycle.Event
	for _, entry := range pushed.Entry {
		for _, c := range entry.Changes {
			// An app has one webhook for all of its numbers.
			if c.Value.Metadata.ID == connection["phoneNumberId"] {
				events = append(events, c.Value.events()...)
			}
		}
	}
	return a.Pass(ctx, events...), nil
}

func (c change) events() (events []lifecycle.Event) {
	names := map[string]string{}
	for _, contact := range c.Contacts {
		names[contact.ID] = contact.Profile.Name
	}
	for _, m := range c.Messages {
		text := cmp.Or(m.Text.Body, m.Image.Caption, m.Video.Caption, m.Document.Caption)
		if text == "" {
			continue
		}
		target := lifecycle.Target{Kind: lifecycle.TargetDirect, ID: m.From}
		if m.GroupID != "" {
			target = lifecycle.Target{Kind: lifecycle.TargetGroup, ID: m.GroupID}
		}
		events = append(events, lifecycle.Event{
			Mentioned: slices.Contains(atNumber.FindAllString(text, -1), "@"+c.Metadata.Number),
			Message: lifecycle.Message{
				ID: m.ID, Target: target, Sender: &lifecycle.Sender{ID: m.From, Name: names[m.From]}, Payloads: []lifecycle.Payload{{Text: text}},
			},
		})
	}
	return events
}
