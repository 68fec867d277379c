package telegram_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a method in a webhook's answer", func() {
	const form, pong = "application/x-www-form-urlencoded", "method=sendMessage&chat_id=CHAT&text=pong"
	answerWith := func(status int, contentType, body string, header ...string) {
		body = strings.ReplaceAll(body, "CHAT", world.Group)
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if w.Header().Set("Content-Type", contentType); len(header) > 0 {
				w.Header().Set(header[0], header[1])
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		DeferCleanup(receiver.Close)
		Expect(world.Bot.Reach(receiver.URL)).To(Succeed())
	}
	// requestsAt gives the ledger's requests once a handover has come to a stage.
	requestsAt := func(stage fake.Stage) []fake.Request {
		GinkgoHelper()
		Eventually(func() []fake.Handover { return world.Ledger().Handovers }).Should(ContainElement(HaveField("Stage", stage)))
		return world.Ledger().Requests
	}
	posted := ConsistOf(And(HaveField("Endpoint", "sendMessage"), HaveField("Text", "pong"), HaveField("Applied", true), HaveField("Enclosed", true)))
	part := func(name, value string) string {
		return "--b\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + value + "\r\n"
	}

	DescribeTable("is called", func(contentType, body string) {
		answerWith(200, contentType, body)
		say("ping")
		Expect(requestsAt(fake.Acknowledged)).To(posted)
		Expect(world.LastMessage()).To(And(HaveField("Chat", world.Group), HaveField("Sender", world.Bot.UserID)))
	},
		Entry("from JSON", "application/json", `{"method":"sendMessage","chat_id":CHAT,"text":"pong"}`),
		Entry("from a form", form, pong),
		Entry("from multipart", "multipart/form-data; boundary=b", part("method", "sendmessage")+part("chat_id", "CHAT")+part("text", "pong")+"--b--"),
	)

	DescribeTable("is passed over", func(stage fake.Stage, status int, contentType, body string, header ...string) {
		answerWith(status, contentType, body, header...)
		say("ping")
		Expect(requestsAt(stage)).To(BeEmpty())
	},
		Entry("beside an error", fake.Missed, 500, form, pong),
		Entry("in an answer that is cut short", fake.Missed, 200, form, pong, "Content-Length", "999"),
		Entry("in plain text", fake.Acknowledged, 200, "text/plain", pong),
		Entry("if it changes the webhook", fake.Acknowledged, 200, form, "method=deleteWebhook"),
		Entry("if it only reads", fake.Acknowledged, 200, form, "method=getUpdates"),
	)

	It("goes to the forger, if the push was forged", func() {
		answerWith(200, form, pong)
		world.Bot.Forge(fake.Message{Chat: world.Group, Text: "ping"}, fake.NoProof)
		Expect(requestsAt(fake.Acknowledged)).To(BeEmpty())
	})

	DescribeTable("shares the fate of its acknowledgement", func(kind fake.FaultKind, requests OmegaMatcher) {
		world.InterceptHandovers(func(step fake.Handover) fake.Fault {
			return map[fake.Stage]fake.Fault{fake.Acknowledged: {Kind: kind}}[step.Stage]
		})
		answerWith(200, form, pong)
		say("ping")
		Expect(requestsAt(fake.Acknowledged)).To(requests)
	},
		Entry("when that is lost", fake.ResetBefore, BeEmpty()),
		Entry("at a crash before it", fake.FreezeBefore, BeEmpty()),
		Entry("at a crash after it", fake.FreezeAfter, posted),
	)

	DescribeTable("meets a fault, and the update stays acknowledged", func(kind fake.FaultKind, requests OmegaMatcher) {
		world.Arm(fake.Post, fake.Fault{Kind: kind, Wait: time.Hour})
		answerWith(200, form, pong)
		say("ping")
		Expect(requestsAt(fake.Acknowledged)).To(requests)
		Expect(world.Bot.OwesAck()).To(BeFalse())
	},
		Entry("a rate limit loses it", fake.Throttle, ConsistOf(HaveField("Applied", false))),
		Entry("a delay does not hold it up", fake.Slow, posted),
		Entry("a crash comes after it", fake.FreezeBefore, posted),
	)
})
