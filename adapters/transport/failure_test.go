package transport_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

const token = "7:secret"

var _ = Describe("a failed call", func() {
	var server *httptest.Server
	BeforeEach(func() {
		server = httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		DeferCleanup(server.Close)
	})
	post := func() *lifecycle.Failure {
		GinkgoHelper()
		response, err := transport.Client(nil).Post(server.URL+"/bot"+token, "text/plain", strings.NewReader("hello"))
		if err == nil {
			response.Body.Close()
			Fail("the server answered")
		}
		return transport.Unanswered(err, "")
	}

	It("may have been sent when the connection broke after the request", func() {
		Expect(post()).To(And(HaveField("Kind", lifecycle.KindTransient), HaveField("Sent", lifecycle.SentMaybe)))
	})

	It("was not sent when no connection opened", func() {
		server.Close()
		Expect(post()).To(And(HaveField("Kind", lifecycle.KindTransient), HaveField("Sent", lifecycle.SentNo)))
	})

	It("was not sent when only an upload broke", func() {
		Expect(transport.BeforePost(post()).Sent).To(Equal(lifecycle.SentNo))
	})

	It("does not quote the URL", func() {
		Expect(post().Message).NotTo(ContainSubstring("secret"))
	})

	It("hides a token that the answer repeats, and cuts a long page short", func() {
		page := errors.New("no route for 7:secret or 7%3Asecret " + strings.Repeat("é", 5000))
		message := transport.Refused(lifecycle.KindAuth, page, token).Message
		Expect(message).To(HavePrefix("no route for [token] or [token] é"))
		Expect(len(message)).To(BeNumerically("<", 400))
	})

	It("reports a rate limit's whole wait", func() {
		Expect(transport.RateLimited(time.Hour, errors.New("slow down"), token)).To(Equal(&lifecycle.Failure{
			Kind: lifecycle.KindRateLimit, Sent: lifecycle.SentNo, Message: "slow down", RetryAfterMs: 3_600_000,
		}))
	})
})
