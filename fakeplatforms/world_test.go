package fakeplatforms_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func head(contentLength int) string {
	return fmt.Sprintf("POST /v1/post HTTP/1.1\r\nHost: fake\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", world.Bot.Token, contentLength)
}

// dial opens a bare connection, so that a spec knows when its request has been sent.
func dial(contentLength int, body string) net.Conn {
	GinkgoHelper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(world.URL(), "http://"))
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(conn.Close)
	Expect(io.WriteString(conn, head(contentLength)+body)).Error().NotTo(HaveOccurred())
	return conn
}

var _ = Describe("a world", func() {
	It("never applies or records what was sent during a freeze", func() {
		world.Freeze()
		body := `{"chat":"` + world.Group + `","text":"lost"}`
		conn := dial(len(body), body)
		world.Server.CutConnections()
		world.Thaw()
		Expect(conn.Read(make([]byte, 1))).Error().To(HaveOccurred())
		post(nil)
		Expect(world.Ledger().Requests).To(ConsistOf(HaveField("Text", "hello")))
	})

	It("refuses connections while unplugged, and comes back at the same address", func() {
		Expect(world.Plug()).To(Succeed())
		address := world.Bot.Settings()["baseUrl"]
		world.Unplug()
		Expect(tryPost(world, nil)).Error().To(MatchError(syscall.ECONNREFUSED))
		Expect(tryPost(rig.On(world.Server), nil)).To(HaveField("Status", 200))
		Expect(world.Plug()).To(Succeed())
		Expect(world.URL()).To(Equal(address))
		Expect(post(nil).Status).To(Equal(200))
	})

	It("shares no chat, fault or freeze with another", func() {
		other := rig.On(world.Server)
		other.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore})
		other.Freeze()
		Expect(post(fields{"chat": other.Group}).Text("error")).To(Equal("chat-not-found"))
		Expect(post(nil).Status).To(Equal(200))
		Expect(other.Ledger()).To(BeZero())
	})

	It("forgets its tokens once closed, and keeps its ledger", func() {
		post(nil)
		world.Close()
		Expect(post(nil).Status).To(Equal(401))
		Expect(world.Ledger().Messages).To(HaveLen(1))
	})

	It("keeps the latest messages of a chat that outgrows its retention", func() {
		var ids []string
		for range 2*fake.Retained + 1 {
			ids = append(ids, world.Say(fake.Message{Chat: world.Group}))
		}
		kept := world.Ledger().Messages
		Expect(kept).To(HaveLen(fake.Retained + 1))
		Expect(kept[0].ID).To(Equal(ids[fake.Retained]))
		Expect(post(fields{"thread": ids[0]}).Text("error")).To(Equal("message-not-found"))
	})

	It("keeps its latest requests when they outgrow its retention", func() {
		const requests = 2*fake.Retained + 1
		request := head(0)
		conn := dial(0, "")
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		Expect(io.WriteString(conn, strings.Repeat(request, requests-1))).Error().NotTo(HaveOccurred())
		Eventually(world.Ledger).Should(HaveField("Requests", Not(BeEmpty())))
		Eventually(world.LastRequest).Should(HaveField("Seq", requests))
		Expect(world.Ledger().Requests).To(HaveLen(fake.Retained + 1))
	})

	It("refuses a body over the limit without reading it", func() {
		response, err := http.ReadResponse(bufio.NewReader(dial(fake.MaxBodyBytes+1, "")), nil)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response).To(HaveHTTPStatus(http.StatusRequestEntityTooLarge))
	})

	It("has secrets that can be found in a log", func() {
		Expect(fake.FindSecrets("token=" + world.Bot.Token + " failed")).To(ConsistOf(world.Bot.Secret))
	})
})

var _ = Describe("an idempotency key", func() {
	keyed := fields{"key": "k1"}

	It("gives a repeat the first message, even if that answer was lost", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorAfter})
		post(keyed)
		id := post(keyed).Text("id")
		Expect(world.Ledger().Messages).To(ConsistOf(HaveField("ID", id)))
		Expect(world.LastRequest()).To(And(HaveField("Repeat", true), HaveField("Applied", false)))
	})

	It("is not used up by a request that was never applied", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorBefore})
		post(keyed)
		id := post(keyed).Text("id")
		Expect(world.Ledger().Messages).To(ConsistOf(HaveField("ID", id)))
	})

	It("holds for one account, until its window ends", func() {
		post(keyed)
		world.Skip(time.Hour)
		post(keyed)
		world.Bot = world.AddAccount()
		post(keyed)
		Expect(world.Ledger().Messages).To(HaveLen(3))
	})
})
