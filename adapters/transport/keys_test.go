package transport_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/transport"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

func answering(status int, body fake.Object) transport.API {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write(fake.Encode(body))
	}))
	DeferCleanup(server.Close)
	return transport.API{Client: server.Client(), BaseURL: server.URL}
}

var _ = DescribeTable("a signed push", func(claim string, value any, keysStatus, want int) {
	keys := transport.Keys{Source: answering(keysStatus, fake.Object{"keys": []fake.Object{fake.SigningJWK()}}), Issuer: "platform", Audience: "bot"}
	claims := fake.Object{"iss": "platform", "aud": "bot", "exp": time.Now().Add(time.Hour).Unix()}
	claims[claim] = value
	_, status := keys.Verify(context.Background(), &http.Request{Header: http.Header{"Authorization": {"Bearer " + fake.Genuine.JWT(claims)}}})
	Expect(status).To(Equal(want))
},
	Entry("is taken if it is for this bot", "aud", "bot", 200, 200),
	Entry("is refused if it is for another", "aud", "other", 200, 401),
	Entry("is refused from another issuer", "iss", "other", 200, 401),
	Entry("is refused once it has expired", "exp", 1, 200, 401),
	Entry("is asked for again while the keys cannot be fetched", "aud", "bot", 502, 503),
)

var _ = DescribeTable("a grant that gives no token", func(status int, kind lifecycle.FailureKind) {
	_, _, err := answering(status, fake.Object{}).Grant(context.Background(), url.Values{})
	Expect(lifecycle.FailureOf(err).Kind).To(Equal(kind))
},
	Entry("is the credentials' fault after a 400", 400, lifecycle.KindAuth),
	Entry("may be tried again after a 503", 503, lifecycle.KindTransient),
	Entry("may be tried again after an empty success", 200, lifecycle.KindTransient),
)
