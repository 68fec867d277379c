package bottest_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// update is a message for the bot.
type update struct {
	id, chat, thread, text string
	own, fromBot           bool
}

// refusal is an answer that the platform gave in its own words.
type refusal struct {
	status int
	wait   time.Duration
}

func (r *refusal) Error() string { return fmt.Sprint("refused with ", r.status) }

// wire is a client for Telegram or Matrix that never retries.
type wire struct {
	ctx    context.Context
	env    map[string]string
	client *http.Client
}

func (w wire) isMatrix() bool { return w.env["CONFORM_PLATFORM"] == "matrix" }

func (w wire) open(method, address string, body object) (*http.Response, error) {
	encoded, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(w.ctx, method, address, bytes.NewReader(encoded))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + w.env["CONFORM_TOKEN"]}}
	return w.client.Do(request)
}

func (w wire) call(method, path string, body object) (gjson.Result, error) {
	prefix := "/bot" + w.env["CONFORM_TOKEN"] + "/"
	if w.isMatrix() {
		prefix = "/_matrix/client/v3/"
	}
	response, err := w.open(method, w.env["CONFORM_BASE_URL"]+prefix+path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	answer := gjson.ParseBytes(text)
	switch {
	case err != nil || !json.Valid(text) || response.StatusCode >= 500:
		return answer, errors.New("no usable answer")
	case response.StatusCode != http.StatusOK:
		return answer, &refusal{response.StatusCode, time.Duration(answer.Get("retry_after_ms").Int()+1000*answer.Get("parameters.retry_after").Int()) * time.Millisecond}
	default:
		return answer, nil
	}
}

func fromTelegram(u gjson.Result) update {
	m := u.Get("message")
	return update{
		id: m.Get("chat.id").Raw + "-" + m.Get("message_id").Raw, chat: m.Get("chat.id").Raw, thread: m.Get("message_thread_id").Raw,
		text: m.Get("text").Str, fromBot: m.Get("from.is_bot").Bool(),
	}
}

// poll gives what follows a position, and the position after all that.
func (w wire) poll(position string) (updates []update, next string, err error) {
	if !w.isMatrix() {
		answer, err := w.call(http.MethodPost, "getUpdates", object{"offset": position, "timeout": 20})
		for _, u := range answer.Get("result").Array() {
			updates = append(updates, fromTelegram(u))
			position = fmt.Sprint(u.Get("update_id").Int() + 1)
		}
		return updates, position, err
	}
	answer, err := w.call(http.MethodGet, "sync?timeout=20000&since="+position, nil)
	for room, joined := range answer.Get("rooms.join").Map() {
		for _, e := range joined.Get(`timeline.events.#(type=="m.room.message")#`).Array() {
			updates = append(updates, update{
				id: e.Get("event_id").Str, chat: room, thread: e.Get(`content.m\.relates_to.event_id`).Str, text: e.Get("content.body").Str,
				own: e.Get("sender").Str == w.env["CONFORM_BOT_ID"], fromBot: e.Get("content.msgtype").Str == "m.notice",
			})
		}
	}
	return updates, answer.Get("next_batch").Str, err
}

func (w wire) post(to update, key, text string) (id string, err error) {
	if !w.isMatrix() {
		answer, err := w.call(http.MethodPost, "sendMessage", object{"chat_id": to.chat, "message_thread_id": to.thread, "text": text})
		return answer.Get("result.message_id").Raw, err
	}
	content := object{"msgtype": "m.notice", "body": text}
	if to.thread != "" {
		content["m.relates_to"] = object{"rel_type": "m.thread", "event_id": to.thread}
	}
	answer, err := w.call(http.MethodPut, "rooms/"+url.PathEscape(to.chat)+"/send/m.room.message/"+url.PathEscape(key), content)
	return answer.Get("event_id").Str, err
}

// edit is for Telegram alone.
func (w wire) edit(to update, id, text string) error {
	_, err := w.call(http.MethodPost, "editMessageText", object{"chat_id": to.chat, "message_id": id, "text": text})
	return err
}

// think asks the model, and tells of the text so far. The turns are the user's and the model's by turns.
func (w wire) think(turns []string, sofar func(string)) (text string, err error) {
	var messages []object
	for i, turn := range turns {
		messages = append(messages, object{"role": []string{"user", "assistant"}[i%2], "content": turn})
	}
	response, err := w.open(http.MethodPost, w.env["CONFORM_MODEL_URL"]+"/chat/completions", object{"stream": true, "messages": messages})
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		data := strings.TrimPrefix(lines.Text(), "data: ")
		if data == "[DONE]" {
			return text, nil
		} else if piece := gjson.Get(data, "choices.0.delta.content").Str; piece != "" {
			text += piece
			sofar(text)
		}
	}
	return "", errors.New("the model did not finish")
}
