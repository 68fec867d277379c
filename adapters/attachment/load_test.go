package attachment_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/attachment"
	"github.com/conform/conform/lifecycle"
)

func notSent(kind lifecycle.FailureKind) OmegaMatcher {
	return And(HaveField("Kind", kind), HaveField("Sent", lifecycle.SentNo), HaveField("Message", Not(ContainSubstring("secret"))))
}

var _ = Describe("Load", func() {
	load := func(source lifecycle.Attachment) (attachment.File, error) {
		return attachment.Load(context.Background(), http.DefaultClient, source)
	}
	fetch := func(host http.HandlerFunc) (attachment.File, error) {
		server := httptest.NewServer(host)
		defer server.Close()
		return load(lifecycle.Attachment{URL: server.URL + "/a%20b.csv?signature=secret"})
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}

	It("reads a path, and works out only what the attachment leaves unsaid", func() {
		path := filepath.Join(GinkgoT().TempDir(), "a.gif")
		data := []byte("GIF89a")
		Expect(os.WriteFile(path, data, 0o600)).To(Succeed())

		Expect(load(lifecycle.Attachment{Path: path})).To(Equal(attachment.File{Name: "a.gif", MimeType: "image/gif", Data: data}))
		Expect(load(lifecycle.Attachment{Path: path, Name: "b", MimeType: "c/d"})).To(Equal(attachment.File{Name: "b", MimeType: "c/d", Data: data}))
	})

	It("fetches a URL", func() {
		Expect(fetch(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/csv")
			_, _ = io.WriteString(w, "1,2")
		})).To(Equal(attachment.File{Name: "a b.csv", MimeType: "text/csv", Data: []byte("1,2")}))
	})

	It("fails for good when there is nothing to read", func() {
		for _, source := range []lifecycle.Attachment{{}, {Path: filepath.Join(GinkgoT().TempDir(), "missing")}} {
			_, err := load(source)
			Expect(err).To(notSent(lifecycle.KindInvalidPayload))
		}
	})

	DescribeTable("says that nothing was sent when the host fails",
		func(host http.HandlerFunc, kind lifecycle.FailureKind) {
			_, err := fetch(host)
			Expect(err).To(notSent(kind))
		},
		Entry("and does not blame the account for a refusal", status(http.StatusUnauthorized), lifecycle.KindInvalidPayload),
		Entry("or for a rate limit", status(http.StatusTooManyRequests), lifecycle.KindTransient),
		Entry("and allows a retry after a server error", status(http.StatusBadGateway), lifecycle.KindTransient),
		Entry("or a body that is cut short", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, "1,2")
		}), lifecycle.KindTransient),
	)
})
