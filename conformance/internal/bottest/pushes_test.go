package bottest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/tidwall/gjson"
)

// takePushes serves a webhook until the kill.
func (l *life) takePushes() {
	socket, err := new(net.ListenConfig).Listen(l.ctx, "tcp", "127.0.0.1:"+l.env["CONFORM_WEBHOOK_PORT"])
	if err != nil {
		return
	}
	server := &http.Server{Handler: http.HandlerFunc(l.answerPush)}
	defer server.Close()
	l.handlers.Go(func() { _ = server.Serve(socket) })
	l.sleep(l.idles)
	_, _ = l.call(http.MethodPost, "setWebhook", object{"url": l.env["CONFORM_WEBHOOK_URL"], "drop_pending_updates": l.dropsWaiting})
	<-l.ctx.Done()
}

func (l *life) answerPush(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	u := fromTelegram(gjson.ParseBytes(body))
	if u.fromBot || l.marksFirst && l.load(u.id) != "" {
		return
	}
	l.save(u.id, "seen")
	texts := l.compose(u)
	last := len(texts) - 1
	for i, text := range texts[:last] {
		l.deliver(u, fmt.Sprint(i), text)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"method": "sendMessage", "chat_id": u.chat, "message_thread_id": u.thread, "text": texts[last]})
}
