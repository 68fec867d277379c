package rig

import (
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/tidwall/gjson"
)

// Pushes gives the bot a webhook that answers 200, and returns a function that waits for its next push.
func (r *Rig) Pushes() (next func() Answer) {
	ginkgo.GinkgoHelper()
	pushes := make(chan Answer, 64)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, push *http.Request) {
		body, _ := io.ReadAll(push.Body)
		pushes <- Answer{Result: gjson.ParseBytes(body), Header: push.Header, Body: string(body)}
	}))
	ginkgo.DeferCleanup(hook.Close)
	gomega.Expect(r.Bot.Reach(hook.URL)).To(gomega.Succeed())
	return func() (push Answer) {
		ginkgo.GinkgoHelper()
		gomega.Eventually(pushes, time.Minute).Should(gomega.Receive(&push))
		return push
	}
}
