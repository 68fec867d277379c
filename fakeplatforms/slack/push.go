package slack

import (
	"fmt"
	"net/http"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

// Push implements [fake.Pusher], as the Events API.
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	body, now := fake.Encode(callback(event)), strconv.FormatInt(proof.Time().Unix(), 10)
	header := http.Header{"Content-Type": {"application/json"}, "X-Slack-Request-Timestamp": {now}}
	if proof != fake.NoProof {
		header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", fake.HMAC(proof.Secret(secret), "v0:", now, ":", string(body))))
	}
	if retries(event) > 0 {
		reason := "http_error"
		if event.TimedOut {
			reason = "http_timeout"
		}
		header.Set("X-Slack-Retry-Num", strconv.Itoa(retries(event)))
		header.Set("X-Slack-Retry-Reason", reason)
	}
	return header, body
}
