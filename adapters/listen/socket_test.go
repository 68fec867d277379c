package listen_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/listen"
)

var _ = Describe("a socket whose server says nothing", func() {
	var socket listen.Socket
	BeforeEach(func() {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if conn, err := websocket.Accept(w, r, nil); err == nil {
				<-conn.CloseRead(context.Background()).Done()
			}
		}))
		DeferCleanup(server.Close)
		socket = listen.Socket{Client: server.Client(), URL: server.URL}
	})

	It("is given up after its silence", func(ctx context.Context) {
		socket.Silence = 50 * time.Millisecond
		err := socket.Run(ctx, func(ctx context.Context, conn *listen.Conn) error { return conn.Next(ctx, new(any)) })
		Expect(err).To(MatchError(ContainSubstring("gone silent")))
	})

	It("ends with the error of a heartbeat", func(ctx context.Context) {
		unanswered := errors.New("unanswered")
		Expect(socket.Run(ctx, func(ctx context.Context, conn *listen.Conn) error {
			conn.Beat(ctx, 0, time.Hour, func(context.Context) error { return unanswered })
			return conn.Next(ctx, new(any))
		})).To(MatchError(unanswered))
	})
})
