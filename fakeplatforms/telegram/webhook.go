package telegram

import (
	"net/http"
	"regexp"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	secretHeader = "X-Telegram-Bot-Api-Secret-Token"
	secretLimit  = 256
)

var (
	secretPattern = regexp.MustCompile(`^[\w-]*$`)
	// neverEnclosed matches the methods that Telegram passes over in a webhook's answer.
	neverEnclosed = regexp.MustCompile(`(?i)^(|get.*|(set|delete)Webhook|close|logOut)$`)
)

// Push implements [fake.Pusher].
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	header := http.Header{"Content-Type": {"application/json"}}
	if known := proof.Secret(secret); known != "" {
		header.Set(secretHeader, known)
	}
	return header, fake.Encode(updateOnWire(event))
}

// Enclosed implements [fake.Encloser].
func (Dialect) Enclosed(call *fake.Call) (fake.Endpoint, bool) {
	name := call.Params().Get("method")
	return findMethod(name), !neverEnclosed.MatchString(name)
}

func setWebhook(call *fake.Call) fake.Response {
	webhook := fake.Webhook{URL: call.Params().Get("url"), Secret: call.Params().Get("secret_token")}
	switch {
	case webhook.URL == "":
		return deleteWebhook(call)
	case len(webhook.Secret) > secretLimit:
		return call.Refuse(invalid("secret token is too long"))
	case !secretPattern.MatchString(webhook.Secret):
		return call.Refuse(invalid("secret token contains unallowed characters"))
	}
	readAllowedUpdates(call)
	return changeWebhook(call, webhook)
}

func deleteWebhook(call *fake.Call) fake.Response { return changeWebhook(call, fake.Webhook{}) }

func changeWebhook(call *fake.Call, webhook fake.Webhook) fake.Response {
	if err := call.SetWebhook(webhook); err != nil {
		return call.Refuse(invalid("bad webhook: %v", err))
	}
	if isTrue(call.Params().Get("drop_pending_updates")) {
		call.Acknowledge(call.Account.LastEvent())
	}
	return succeed(true)
}

func getWebhookInfo(call *fake.Call) fake.Response {
	bot := call.Account
	info := object{"url": bot.Webhook().URL, "has_custom_certificate": false, "pending_update_count": len(bot.Unacknowledged())}
	if allowed := allowedUpdates(bot); len(allowed) > 0 {
		info["allowed_updates"] = allowed
	}
	return succeed(info)
}
