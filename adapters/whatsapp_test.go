package adapters_test

import (
	"context"
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/whatsapp/whatsappadapter"
	"github.com/conform/conform/lifecycle"
)

func whatsApp(c *http.Client) lifecycle.Channel { return whatsappadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: whatsApp, webhook: byDefault,
	text: atMost, media: atMost, because: "no adapter can do better", inbound: exactly, origin: lifecycle.OriginNone,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"Text and media arrive, and so do the words beside a voice note, which takes no caption", "send/long-text/room/clean send/image/* send/file/room/clean send/voice/direct/clean"},
		{"In a group the sender is the participant, and a mention of the bot's number is seen", "inbound/short/room/clean mention/short/room/*"},
	},
	mutants: []mutant{
		{"inbound.normalized", "sender.id", variant{name: "takes the group for the sender", of: whatsApp, focus: "inbound/short/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) { e.Message.Sender.ID = e.Message.Target.ID })}},
		{"inbound.normalized", "mentioned", variant{name: "misses a mention", of: whatsApp, focus: "mention/short/room/clean",
			inbound: changingEvent(func(e *lifecycle.Event) { e.Mentioned = false })}},
		{"delivery.no-loss", "a request that the platform refuses", variant{name: "posts an image with no upload", of: whatsApp, focus: "send/image/direct/clean",
			wire: changingAnswer("media", func(body []byte) []byte { return without(body, "id") })}},
		{"failure.kind", "rate_limit", variant{name: "reads an error by its status", of: whatsApp, focus: "send/short/direct/rate-limit@post.u0.a1",
			wire: changingAnswer("messages", func(body []byte) []byte { return without(body, "error") })}},
	},
})

var _ = DescribeTable("the WhatsApp adapter answers the check of its webhook", Label("whatsapp"), func(ctx context.Context, token string, status int, want string) {
	adapter, err := whatsApp(nil).Open(ctx, lifecycle.Account{Receive: true, Connection: lifecycle.Connection{
		"baseUrl": "http://127.0.0.1", "token": "t", "phoneNumberId": "1", "appSecret": "s", "verifyToken": "right",
	}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	response, err := http.Get(adapter.WebhookURL() + "?hub.mode=subscribe&hub.challenge=1158&hub.verify_token=" + token)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	Expect(response).To(HaveHTTPStatus(status))
	Expect(io.ReadAll(response.Body)).To(BeEquivalentTo(want))
},
	Entry("with the challenge", "right", http.StatusOK, "1158"),
	Entry("unless the token is wrong", "wrong", http.StatusForbidden, ""),
)
