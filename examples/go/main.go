// This is a small adapter that conform certifies: plain text to Telegram, with no library.
// This file speaks conform's protocol, and telegram.go speaks to the platform.
package main

import (
	"encoding/json"
	"log"
	"os"
	"sync"
)

type object = map[string]any

type call struct {
	ID     json.RawMessage
	Method string
	// Params has the fields that this adapter reads, of every method.
	Params struct {
		AccountID  string
		Connection bot
		Message    struct{ Target struct{ ID string } }
		Unit       struct{ Payload struct{ Text string } }
	}
}

// failure says why a send failed, and whether the message may be in the chat.
type failure struct {
	Kind         string `json:"kind"`
	Sent         string `json:"sent"`
	RetryAfterMs int    `json:"retryAfterMs,omitempty"`
	message      string
}

// bots holds a bot for each open account.
var bots sync.Map

func main() {
	calls, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var writing sync.Mutex
	for calls.More() {
		var c call
		if err := calls.Decode(&c); err != nil {
			log.Fatal(err)
		}
		if c.ID == nil {
			continue
		}
		go func() {
			answer := handle(c)
			answer["jsonrpc"], answer["id"] = "2.0", c.ID
			writing.Lock()
			defer writing.Unlock()
			if err := answers.Encode(answer); err != nil {
				log.Println(err)
			}
		}()
	}
}

func handle(c call) object {
	switch c.Method {
	case "initialize":
		capabilities := object{"text": object{"maxLength": 4096}, "delivery": object{"retryAfter": true}}
		return object{"result": object{"protocolVersion": 1, "name": "smallest", "platform": "telegram", "capabilities": capabilities}}
	case "open":
		bots.Store(c.Params.AccountID, c.Params.Connection)
		return object{"result": object{}}
	case "close":
		bots.Delete(c.Params.AccountID)
		return object{"result": object{}}
	case "send":
		account, open := bots.Load(c.Params.AccountID)
		if !open {
			return object{"error": object{"code": -32602, "message": "the account is not open"}}
		}
		id, failed := account.(bot).send(c.Params.Message.Target.ID, c.Params.Unit.Payload.Text)
		if failed != nil {
			return object{"error": object{"code": -32000, "message": failed.message, "data": failed}}
		}
		return object{"result": object{"parts": []object{{"platformMessageId": id}}}}
	default:
		return object{"error": object{"code": -32601, "message": "method not found"}}
	}
}
