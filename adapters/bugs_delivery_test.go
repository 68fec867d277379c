package adapters_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

var deliveryBugs = []bug{
	{"B01", "A send that timed out is repeated, though it had landed",
		"https://github.com/NousResearch/hermes-agent/pull/5153",
		"delivery.no-duplicate", "retries a request that may have landed", variant{
			name: "retries a send that timed out", of: telegram, focus: "send/short/direct/hang",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (sent parts, err error) {
				for range 9 {
					attempt, cancel := context.WithTimeout(ctx, time.Second)
					sent, err = a.Send(attempt, r)
					timedOut := err != nil && attempt.Err() != nil
					if cancel(); !timedOut {
						break
					}
				}
				return sent, err
			}}},

	{"B02", "The HTTP client repeats a post whose answer was lost",
		"https://github.com/openclaw/openclaw/issues/22780",
		"delivery.no-duplicate", "retries a request that may have landed", variant{
			name: "has an HTTP client that repeats a post", of: slack, focus: "send/short/direct/close-after",
			wire: retrying(func(body []byte) []byte { return body })}},

	{"B03", "The retry after a broken connection does not enforce its nonce, and makes a second message",
		"https://github.com/openclaw/openclaw/pull/103867",
		"idempotency.stable-key", "no native key", variant{
			name: "retries without an enforced nonce", of: discord, focus: "send/short/direct/reset-after",
			wire: retrying(func(body []byte) []byte { return without(body, "enforce_nonce") })}},

	{"B04", "A resend gets a new transaction id, and so becomes a second event",
		"https://github.com/matrix-org/matrix-ios-sdk/pull/458",
		"idempotency.stable-key", "changes from one attempt to the next", variant{
			name: "resends under a new transaction id", of: matrix, focus: "send/short/direct/reset-after",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey = rand.Text() })}},

	{"B05", "Every message has the transaction id `0`, so only the first shows",
		"https://github.com/caronc/apprise/issues/1127",
		"idempotency.distinct-keys", "one native key", variant{
			name: "always uses the transaction id 0", of: matrix, focus: "sequence/short/direct/",
			send: changingRequest(func(r *lifecycle.SendRequest) { r.IdempotencyKey = "0" })}},

	{"B06", "The chunks of a long text share a transaction id, so only the first shows",
		"https://github.com/RightNow-AI/openfang/pull/760",
		"idempotency.distinct-keys", "one native key", variant{
			name: "gives all chunks one transaction id", of: matrix, focus: "send/long-text/direct/clean",
			send: sendingMutants["idempotency.distinct-keys"].send}},

	{"B08", "An error on the second chunk loses the id of the first, which is then sent again",
		"https://github.com/NousResearch/hermes-agent/pull/25663",
		"failure.not-sent", "leaves out the parts that landed", variant{
			name: "forgets the chunks that landed before an error", of: discord, focus: "send/past-limit/direct/",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.IdempotencyKey, c.Delivery.IdempotencyWindowMs = false, 0 },
			wire:    omitting("nonce", "enforce_nonce"), render: renderAsOne,
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := sendEach(ctx, a, r)
				if err != nil {
					if failure := lifecycle.FailureOf(err); failure.Kind == lifecycle.KindTransient && len(failure.Parts) > 0 {
						failure.Parts, failure.Sent = nil, lifecycle.SentNo
					}
				}
				return sent, err
			}}},

	{"B09", "`invalid_auth` comes with the status 200, and counts as sent",
		"https://github.com/fivetran/great_expectations/pull/5818",
		"delivery.no-loss", "reports success after a request that failed", variant{
			name: "takes a 200 with invalid_auth for success", of: slack, focus: "send/short/direct/error-",
			send: sendingMutants["delivery.no-loss"].send}},

	{"B13", "Of an answer in two posts, only the first is on record",
		"https://github.com/vellum-ai/vellum-assistant/pull/41975",
		"receipt.complete", "left out of parts", variant{
			name: "names only the first of an answer's posts", of: slack, focus: "send/past-limit/direct/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := a.Send(ctx, r)
				if r.Unit.Index > 0 {
					return nil, err
				}
				return sent, err
			}}},

	{"B28", "A 429 meets a fixed backoff that ignores `retry_after` and runs out",
		"https://github.com/NousResearch/hermes-agent/pull/52143",
		"failure.retry-after", "retries before the wait is over", variant{
			name: "meets a 429 with a backoff of its own, and gives up", of: telegram, focus: "send/short/direct/rate-limit",
			declare: func(c *lifecycle.Capabilities) { c.Delivery.RetryAfter = false },
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				for wait := 2 * time.Second; ; wait *= 2 {
					sent, err := a.Send(ctx, r)
					if err == nil || lifecycle.FailureOf(err).Kind != lifecycle.KindRateLimit {
						return sent, err
					} else if wait > 4*time.Second || !pause(ctx, wait) {
						return nil, &lifecycle.Failure{Kind: lifecycle.KindCancelled, Sent: lifecycle.SentNo, Message: "out of retries"}
					}
				}
			}}},

	{"B29", "`retry_after` is in seconds, and is read as milliseconds",
		"https://github.com/Javacord/Javacord/issues/783",
		"failure.retry-after", "too small", variant{
			name: "reads retry_after as milliseconds", of: discord, focus: "send/short/direct/rate-limit",
			send: changingFailure(func(_ *account, f *lifecycle.Failure) { f.RetryAfterMs /= 1000 })}},

	{"B30", "A 429 with a wait under a second counts as permanent",
		"https://github.com/prometheus/alertmanager/pull/5496",
		"failure.kind", "rate_limit is reported as", variant{
			name: "takes a brief 429 for a permanent error", of: discord, focus: "send/short/direct/brief-rate-limit",
			send: changingFailure(func(_ *account, f *lifecycle.Failure) {
				if f.Kind == lifecycle.KindRateLimit && f.RetryAfterMs < 1000 {
					f.Kind, f.RetryAfterMs = lifecycle.KindPermission, 0
				}
			})}},

	{"B32", "The log quotes the URL of a failed request, and so the token",
		"https://github.com/richkuo/go-trader/issues/95",
		"secret.no-leak", "log line", variant{
			name: "logs the error of a request with its URL", of: telegram, focus: "send/short/direct/reset-before",
			wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
				response, err := a.roundTrip(ctx, request)
				if err != nil {
					a.process.log((&url.Error{Op: request.Method, URL: request.URL.String(), Err: err}).Error())
				}
				return response, err
			}}},

	{"B41", "\"Message is not modified\" counts as a failed edit, and the final is posted again",
		"https://github.com/letta-ai/lettabot/pull/254",
		"live.no-orphan", "beside the preview", variant{
			name: "sends afresh when an edit changes nothing", of: telegram, focus: "live-unchanged/",
			wire: changingAnswer("editMessageText", func(body []byte) []byte { return bytes.ReplaceAll(body, []byte("not modified"), []byte("refused")) }),
			edit: func(ctx context.Context, a *account, r lifecycle.EditRequest) (parts, error) {
				edited, err := a.Edit(ctx, r)
				if err != nil && lifecycle.FailureOf(err).Kind == lifecycle.KindInvalidPayload {
					return a.Send(ctx, lifecycle.SendRequest{Message: r.Message, Unit: r.Unit})
				}
				return edited, err
			}}},

	{"B46", "A look-up by text takes an earlier message for the one that was lost (reported of text typed into a terminal)",
		"https://github.com/dotdevdotdev/agentwire-dev/issues/839",
		"reconcile.truthful", "takes another message", variant{
			name: "looks a send up by its text", of: slack, focus: "repeat/short/direct/reset-before", reconcile: findByText}},

	{"B47", "A look-up reads one page of history and ignores `has_more` (found in the review of a catch-up after downtime)",
		"https://github.com/jeremylongshore/claude-code-slack-channel/pull/283",
		"reconcile.truthful", "stops before the last page", variant{
			name: "reads one page of history", of: slack, focus: "busy-chat/short/direct/crash-after-post",
			wire: changingAnswer("conversations.history", func(body []byte) []byte { return without(body, "has_more", "response_metadata") })}},
}

// findByText takes any of the bot's recent messages with the same text for the send.
func findByText(ctx context.Context, a *account, r lifecycle.ReconcileRequest) (lifecycle.Finding, error) {
	connection := a.settings.Connection
	api := slackapi.New(connection.Token(), slackapi.OptionAPIURL(connection.BaseURL()+"/api/"), slackapi.OptionHTTPClient(&http.Client{Transport: changed{a}}))
	history, err := api.GetConversationHistoryContext(ctx, &slackapi.GetConversationHistoryParameters{ChannelID: r.Message.Target.ID})
	if content, _ := units.Read(r.Unit); err == nil {
		if i := slices.IndexFunc(history.Messages, func(m slackapi.Message) bool { return m.BotID != "" && m.Text == content.Text }); i >= 0 {
			return lifecycle.Finding{Status: lifecycle.FoundSent, Parts: parts{{PlatformMessageID: history.Messages[i].Timestamp}}}, nil
		}
	}
	return a.Reconcile(ctx, r)
}
