package inspector_test

import (
	"net/http"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("Faults", func() {
	var s *site
	BeforeEach(func() { s = serve(qa.Dialect{}) })

	It("wait in order for requests of their effect", func() {
		Expect(s.Arm("edit=portal", "post=5xx-after")).To(Succeed())
		s.post("/faults", fields{"faults": []string{"post=none", "post=rate-limit:7s"}})
		Expect(s.botPosts("a").Status).To(Equal(500))
		Expect(s.get("/faults").Text("faults")).To(MatchJSON(`["edit=portal", "post=none", "post=rate-limit:7s"]`))
		Expect(s.botPosts("b").Status).To(Equal(200))
		Expect(s.botPosts("c").Text("retryAfterMs")).To(Equal("7000"))
		Expect(s.get("/requests").Text("requests.#.[applied,fault]")).To(MatchJSON(`[[true, "5xx-after"], [true], [false, "rate-limit"]]`))
	})

	It("are armed all or none", func() {
		Expect(s.try("/faults", fields{"faults": []string{"post=portal", "post=rain"}})).To(beRefused(400, "^post=rain: qa has no such fault. Its kinds are none, "))
		Expect(s.Arm(slices.Repeat([]string{"post=none"}, 10_001)...)).To(MatchError(HavePrefix("at most 10000 faults")))
		Expect(s.get("/faults").Text("faults")).To(Equal("[]"))
	})

	DescribeTable("are cleared, with what they left in force", func(fault string) {
		bold := fields{"chat": s.bot.Direct, "text": "**a**", "markdown": true}
		Expect(s.Arm(fault, "post=none", "post=5xx-before")).To(Succeed())
		for range 2 {
			Expect(s.bot.JSON("/v1/post", bold).Status).To(BeNumerically(">=", 400))
		}
		Expect(send(http.MethodDelete, s.api+"/faults", "").Text("faults")).To(Equal("[]"))
		Expect(s.bot.JSON("/v1/post", bold).Status).To(Equal(200))
	}, Entry(nil, "post=rate-limit:1h"), Entry(nil, "post=error-markup-refused"))
})

var _ = Describe("A reset", func() {
	It("starts a new world, in which a reader keeps its place", func() {
		s := serve(qa.Dialect{})
		s.botPosts("old")
		Expect(s.Arm("post=portal")).To(Succeed())
		place := s.get("").Text("seq")
		fresh := succeeded(send(http.MethodPost, s.api+"/reset", ""))
		Expect(s.botPosts("stale").Status).To(Equal(401))

		s.reconnect()
		Expect(fresh.Text("connection.token")).To(Equal(s.bot.Bot.Token))
		s.botPosts("new")
		for _, after := range []string{"0", place} {
			Expect(s.get("/messages?fromBot=true&after=" + after).Text("messages.#.text")).To(MatchJSON(`["new"]`))
		}
	})

	DescribeTable("ends a request that waits", func(fault string) {
		s := serve(qa.Dialect{})
		Expect(s.Arm(fault)).To(Succeed())
		ended := make(chan error, 1)
		go func() {
			_, err := s.bot.Try("/v1/events", "application/json", []byte(`{"waitMs": 60000}`))
			ended <- err
		}()
		Eventually(func() string { return s.get("/faults").Text("faults") }).Should(Equal("[]"))
		s.post("/reset", nil)
		Eventually(ended).Should(Receive(HaveOccurred()))
	}, Entry("a poll", "receive=none"), Entry("a slow one", "receive=slow:1h"))
})
