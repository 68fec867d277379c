package transport_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/lifecycle"
)

var _ = Describe("an API", func() {
	var requests atomic.Int32
	serving := func(handle http.HandlerFunc) transport.API {
		requests.Store(0)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			handle(w, r)
		}))
		DeferCleanup(server.Close)
		return transport.API{Client: server.Client(), BaseURL: server.URL, Credential: transport.Fixed("Bearer", token)}
	}

	DescribeTable("asks once, and says what may have been sent", func(ctx context.Context, status int, kind lifecycle.FailureKind, sent lifecycle.Sent, waitMs int) {
		api := serving(func(w http.ResponseWriter, r *http.Request) {
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Retry-After", "3")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "no JSON for "+r.Header.Get("Authorization"))
		})
		answer, err := api.Do(ctx, transport.Call{JSON: "hello"}, new(any))
		Expect(lifecycle.FailureOf(err)).To(And(HaveField("Kind", kind), HaveField("Sent", sent), HaveField("RetryAfterMs", int64(waitMs))))
		Expect(err.Error()).NotTo(ContainSubstring(token))
		Expect(answer.Status).To(Equal(status))
		Expect(requests.Load()).To(BeEquivalentTo(1))
	},
		Entry("when the connection breaks", 0, lifecycle.KindTransient, lifecycle.SentMaybe, 0),
		Entry("when a success cannot be read", 200, lifecycle.KindTransient, lifecycle.SentMaybe, 0),
		Entry("at a server error", 502, lifecycle.KindTransient, lifecycle.SentMaybe, 0),
		Entry("at a refusal", 403, lifecycle.KindPermission, lifecycle.SentNo, 0),
		Entry("at a rate limit", 429, lifecycle.KindRateLimit, lifecycle.SentNo, 3000),
	)

	It("keeps an id within its segment, and a file's name within its header", func(ctx context.Context) {
		api := serving(func(w http.ResponseWriter, r *http.Request) {
			_, file, _ := r.FormFile("upload")
			fmt.Fprintf(w, "[%q, %q, %q]", r.URL.EscapedPath(), r.FormValue("chat"), file.Filename)
		})
		var seen []string
		Expect(api.Do(ctx, transport.Call{
			Path: transport.Path("files", "a/b?"), Form: url.Values{"chat": {"7"}},
			File: &transport.File{Field: "upload", Name: `my "notes".txt`, MimeType: "text/plain", Data: []byte("hello")},
		}, &seen)).To(HaveField("Status", 200))
		Expect(seen).To(Equal([]string{"/files/a%2Fb%3F", "7", `my "notes".txt`}))
	})

	It("keeps an exchanged token until the platform refuses it", func(ctx context.Context) {
		api, fetched := serving(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") == "Bearer t1" {
				w.WriteHeader(http.StatusUnauthorized)
			}
		}), 0
		api.Credential = transport.Exchanged("Bearer", func(context.Context) (string, time.Duration, error) {
			fetched++
			return fmt.Sprint("t", fetched), time.Hour, nil
		})
		for _, status := range []int{401, 200, 200} {
			answer, _ := api.Do(ctx, transport.Call{}, nil)
			Expect(answer.Status).To(Equal(status))
		}
		Expect(fetched).To(Equal(2))
	})

	It("has sent nothing if it could get no token", func(ctx context.Context) {
		api := serving(http.NotFound)
		api.Credential = transport.Exchanged("Bearer", func(context.Context) (string, time.Duration, error) {
			return "", 0, transport.Unanswered(io.EOF)
		})
		_, err := api.Do(ctx, transport.Call{}, nil)
		Expect(lifecycle.FailureOf(err).Sent).To(Equal(lifecycle.SentNo))
		Expect(requests.Load()).To(BeZero())
	})
})
