package fakeplatforms_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

// hosted is a platform with hosts, and an endpoint that issues URLs.
type hosted struct{ courier }

func (h hosted) Profile() *fake.Profile {
	profile := h.courier.Profile()
	profile.Hosts = []string{"api.chat.test", "files.chat.test"}
	return profile
}

func (h hosted) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	credential, endpoint := h.courier.Route(call)
	if call.HTTP.URL.Path == "/urls" {
		endpoint.Handle = func(call *fake.Call) fake.Response {
			return fake.Response{Body: []byte(call.BaseURL() + " " + call.SocketURL())}
		}
	}
	return credential, endpoint
}

var _ = DescribeTableSubtree("a proxy", func(scheme string, told bool) {
	var (
		proxy   *fake.Proxy
		client  *http.Client
		refused chan string
	)
	BeforeEach(func() {
		world = rig.New(hosted{courier{inbound: retrying}})
		authority, err := fake.NewAuthority()
		Expect(err).NotTo(HaveOccurred())
		server, hosts := world.Server, make(chan string, 1)
		proxy, err = fake.ListenProxy(fake.ProxyOptions{
			Authority: authority, Server: func() *fake.Server { return server }, Refused: func(host string) { hosts <- host },
		})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(proxy.Close)

		address, _ := url.Parse(proxy.URL())
		transport := &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: x509.NewCertPool()}, DisableKeepAlives: true, ForceAttemptHTTP2: true,
			DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, address.Host)
			},
		}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(authority.PEM())
		if told {
			transport.Proxy = http.ProxyURL(address)
		}
		client, refused = &http.Client{Transport: transport}, hosts
	})
	call := func(hostAndPath string) (string, error) {
		request, _ := http.NewRequest(http.MethodPost, scheme+"://"+hostAndPath, strings.NewReader(fmt.Sprintf(`{"chat": %q, "text": "hello"}`, world.Group)))
		request.Header = http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}}
		response, err := client.Do(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return string(body), err
	}

	It("serves each of the platform's hosts, and issues URLs that lead back to it", func() {
		Expect(call("API.chat.test/v1/post")).To(HavePrefix(`{"id"`))
		Expect(world.LastMessage().Text).To(Equal("hello"))
		Expect(call("files.chat.test/urls")).To(Equal(scheme + "://files.chat.test ws" + scheme[len("http"):] + "://files.chat.test"))
		Expect(refused).To(BeEmpty())
	})

	It("refuses and reports any other host", func() {
		_, _ = call("api.chat.test.other.test/v1/post")
		Expect(refused).To(Receive(HavePrefix("api.chat.test.other.test")))
		Expect(world.Ledger().Requests).To(BeEmpty())
	})

	DescribeTable("lets a client see a fault as it is",
		func(kind fake.FaultKind, seen error) {
			world.Arm(fake.Post, fake.Fault{Kind: kind})
			_, err := call("api.chat.test/v1/post")
			Expect(err).To(MatchError(seen))
			Expect(world.Ledger().Messages).To(HaveLen(1))
		},
		EntryDescription("%[1]s"),
		Entry(nil, fake.CloseAfter, io.EOF), Entry(nil, fake.ResetAfter, syscall.ECONNRESET), Entry(nil, fake.CutBody, io.ErrUnexpectedEOF),
	)

	It("cuts an open request when it is closed", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Hang, Wait: time.Hour})
		ended := make(chan error, 1)
		go func() { _, err := call("api.chat.test/v1/post"); ended <- err }()
		Eventually(world.Ledger).Should(HaveField("Requests", HaveLen(1)))
		proxy.Close()
		Eventually(ended).Should(Receive(HaveOccurred()))
	})

	It("carries a WebSocket, until the server's connections are cut", func(ctx SpecContext) {
		options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: http.Header{"Authorization": {"Bearer " + world.Bot.Token}}}
		conn, _, err := websocket.Dial(ctx, scheme+"://api.chat.test/socket", options)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		say("a")
		for _, want := range []string{"hello", "a#1"} {
			_, frame, err := conn.Read(ctx)
			Expect(string(frame), err).To(Equal(want))
		}
		world.Server.CutConnections()
		Expect(conn.Read(ctx)).Error().To(HaveOccurred())
	})
},
	Entry("for HTTPS through CONNECT", "https", true),
	Entry("for HTTP that names its host", "http", true),
	Entry("for HTTPS from a client that knows of no proxy", "https", false),
	Entry("for HTTP from a client that knows of no proxy", "http", false),
)
