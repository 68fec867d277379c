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

// Webhook serves take on a free loopback port, until ctx ends or stop is called. The status
// that take returns is the answer, so a 2xx acknowledges the push.
func Webhook(ctx context.Context, take func(ctx context.Context, header http.Header, body []byte) (status int, answer []byte)) (url string, stop func(), err error) {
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
		status, answer := take(ctx, r.Header, body)
		w.WriteHeader(status)
		_, _ = w.Write(answer)
	})}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(socket) }()
	return "http://" + socket.Addr().String() + "/", stop, nil
}
