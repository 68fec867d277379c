package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var (
	client       = &http.Client{Timeout: time.Minute}
	kinds        = map[int]string{400: "invalid_payload", 401: "auth", 403: "permission", 429: "rate_limit"}
	descriptions = map[string]string{"not found": "not_found", "upgraded": "not_found", "not enough rights": "permission"}
)

type bot struct{ BaseURL, Token string }

type answer struct {
	OK          bool
	ErrorCode   int `json:"error_code"`
	Description string
	Result      struct {
		MessageID json.Number `json:"message_id"`
	}
	Parameters struct {
		RetryAfter int `json:"retry_after"`
	}
}

func (b bot) send(chat, text string) (id string, _ *failure) {
	var a answer
	response, err := client.PostForm(b.BaseURL+"/bot"+b.Token+"/sendMessage", url.Values{"chat_id": {chat}, "text": {text}})
	if err == nil {
		defer response.Body.Close()
		err = json.NewDecoder(response.Body).Decode(&a)
	}
	if err != nil {
		// With no answer, the message may or may not be in the chat. Sending again could double it.
		// The error quotes the URL, which holds the token.
		return "", &failure{Kind: "transient", Sent: "maybe", message: strings.ReplaceAll(err.Error(), b.Token, "TOKEN")}
	}
	if !a.OK {
		return "", a.failure()
	}
	return a.Result.MessageID.String(), nil
}

func (a answer) failure() *failure {
	kind, refused := kinds[a.ErrorCode]
	if !refused {
		return &failure{Kind: "transient", Sent: "maybe", message: a.Description}
	}
	for phrase, closer := range descriptions {
		if strings.Contains(a.Description, phrase) {
			kind = closer
		}
	}
	return &failure{Kind: kind, Sent: "no", RetryAfterMs: a.Parameters.RetryAfter * 1000, message: a.Description}
}
