package listen

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/conform/conform/lifecycle"
)

const maxPushBytes = 1 << 20

// WantsWebhook reads the setting {"webhook": true} from an account's config.
func WantsWebhook(account lifecycle.Account) bool {
	var config struct{ Webhook bool }
	return json.Unmarshal(account.Config, &config) == nil && config.Webhook
}

// Take answers a push, whose body has been read. A 2xx acknowledges it. The answer is nil for
// none, a string for plain text, or else a value for JSON.
type Take func(ctx context.Context, push *http.Request, body []byte) (status int, answer any)

// Webhook serves take on a free loopback port, until ctx ends or stop is called.
func Webhook(ctx context.Context, take Take) (url string, stop func(), err error) {
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("opening the webhook: %w", err)
	}
	ctx, stop = context.WithCancel(ctx)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPushBytes))
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		status, answer := take(ctx, r, body)
		reply(w, status, answer)
	})}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(socket) }()
	return "http://" + socket.Addr().String() + "/", stop, nil
}

func reply(w http.ResponseWriter, status int, answer any) {
	switch answer := answer.(type) {
	case nil:
		w.WriteHeader(status)
	case string:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, answer)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(answer)
	}
}
