package qqbotadapter_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/qqbot/qqbotadapter"
	"github.com/conform/conform/lifecycle"
)

func TestQQBotAdapter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "qqbotadapter")
}

const identify, resume = 2, 6

// The fake sends op 9 before it closes such a socket, so no case shows this.
var _ = DescribeTable("a session whose socket QQ closes with only a code",
	func(ctx context.Context, code, next int) {
		greetings := make(chan int, 16)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/socket" {
				fmt.Fprintf(w, `{"access_token":"t","expires_in":"60","url":"ws://%s/socket"}`, r.Host)
			} else if conn, err := websocket.Accept(w, r, nil); err == nil {
				var greeting struct{ Op int }
				_ = conn.Write(ctx, websocket.MessageText, []byte(`{"op":10,"d":{"heartbeat_interval":30000}}`))
				_ = wsjson.Read(ctx, conn, &greeting)
				greetings <- greeting.Op
				_ = conn.Write(ctx, websocket.MessageText, []byte(`{"op":0,"s":1,"t":"READY","d":{"session_id":"s"}}`))
				_ = conn.Close(websocket.StatusCode(code), "")
			}
		}))
		defer server.Close()
		adapter, err := qqbotadapter.Channel{}.Open(ctx, lifecycle.Account{
			Receive: true, StateDir: GinkgoT().TempDir(), Connection: lifecycle.Connection{"baseUrl": server.URL, "appId": "1", "token": "secret"},
		})
		Expect(err).NotTo(HaveOccurred())
		defer adapter.Close(ctx)
		Eventually(greetings, "10s").Should(Receive(Equal(identify)))
		var second int
		Eventually(greetings, "10s").Should(Receive(&second))
		Expect(second).To(Equal(next))
	},
	Entry("is resumed after a time-out", 4009, resume),
	Entry("gives way to a new one if it is unknown", 4006, identify),
	Entry("gives way to a new one if its seq is wrong", 4007, identify),
)
