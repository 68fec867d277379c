package slack

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// Push implements [fake.Pusher], as the Events API.
func (Dialect) Push(event *fake.Event, secret string, proof fake.Proof) (http.Header, []byte) {
	body, now := encode(callback(event)), strconv.FormatInt(time.Now().Unix(), 10)
	header := http.Header{"Content-Type": {"application/json"}, "X-Slack-Request-Timestamp": {now}}
	if proof == fake.WrongProof {
		secret = "a guess"
	}
	if proof != fake.NoProof {
		mac := hmac.New(sha256.New, []byte(secret))
		fmt.Fprintf(mac, "v0:%s:%s", now, body)
		header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", mac.Sum(nil)))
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
