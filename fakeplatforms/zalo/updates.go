package zalo

import (
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Announce implements [fake.Announcer]. In a group a bot gets only what is addressed to it.
func (Dialect) Announce(event fake.Event) []fake.Event {
	if event.Kind != fake.Posted || event.Message.FromBot || event.Chat.Kind != fake.Direct && !event.Mentioned() {
		return nil
	}
	return []fake.Event{event}
}

func updateOf(event *fake.Event) fake.Object {
	m, text, chatType := &event.Message, event.Message.Text, "PRIVATE"
	if event.Chat.Kind != fake.Direct {
		text, chatType = "@Bot "+text, "GROUP"
	}
	return fake.Object{"event_name": "message.text.received", "message": fake.Object{
		"message_id": m.ID, "date": m.SentAt.UnixMilli(), "text": text,
		"from": fake.Object{"id": m.Sender, "display_name": "Human", "is_bot": false},
		"chat": fake.Object{"id": m.Chat, "chat_type": chatType},
	}}
}

// getUpdates gives one update. There is no offset, so to be given it is to acknowledge it.
func getUpdates(call *fake.Call) fake.Response {
	if call.Account.Webhook().URL != "" {
		return call.Refuse(badRequest)
	}
	wait := defaultPoll
	if seconds, err := strconv.Atoi(call.Params().Get("timeout")); err == nil {
		wait = time.Duration(seconds) * time.Second
	}
	events, _ := call.Poll(fake.Poll{Limit: 1, Wait: wait})
	if len(events) == 0 {
		// This is worded as an error, and is none for the ledger.
		return word(emptyPoll)
	}
	call.Acknowledge(events[0].Number)
	return answer(updateOf(events[0]))
}

func setWebhook(call *fake.Call) fake.Response {
	webhook := fake.Webhook{URL: call.Params().Get("url"), Secret: call.Params().Get("secret_token")}
	if webhook.URL == "" || len(webhook.Secret) < shortestSecret || len(webhook.Secret) > longestSecret {
		return call.Refuse(badRequest)
	} else if call.SetWebhook(webhook) != nil {
		return call.NotModelled()
	}
	return webhookInfo(webhook.URL)
}

func deleteWebhook(call *fake.Call) fake.Response {
	_ = call.SetWebhook(fake.Webhook{})
	return webhookInfo("")
}

func getWebhookInfo(call *fake.Call) fake.Response {
	if url := call.Account.Webhook().URL; url != "" {
		return webhookInfo(url)
	}
	return call.Refuse(notFound)
}

func webhookInfo(url string) fake.Response {
	return answer(fake.Object{"url": url, "updated_at": time.Now().UnixMilli()})
}

// Push implements [fake.Pusher].
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	header := http.Header{"Content-Type": {"application/json"}}
	if proof != fake.NoProof {
		header.Set("X-Bot-Api-Secret-Token", proof.Secret(secret))
	}
	return header, answer(updateOf(event)).Body
}
