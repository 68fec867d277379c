package inspector_test

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/inspector"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/matrix"
	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("Reading", func() {
	var s *site
	var start string
	BeforeEach(func() {
		s = serve(qa.Dialect{}, matrix.Dialect{})
		start = s.get("").Text("seq")
	})

	It("lists the platforms, with what a client needs", func() {
		all := send(http.MethodGet, s.url+"/api/platforms", "")
		Expect(all.Text("platforms.#.platform")).To(MatchJSON(`["qa", "matrix"]`))
		Expect(all.Text("platforms.0.connection.token")).To(Equal(s.bot.Bot.Token))
		Expect(all.Text("platforms.0.targets.group")).To(Equal(s.bot.Group))
		Expect(all.Text("platforms.1.connection.bots")).To(ContainSubstring(all.Text("platforms.1.bots.1.id")))
	})

	It("gives each entry once, a page at a time", func() {
		s.botPosts("one")
		s.botPosts("two")
		first := s.get("/ledger?limit=3&after=" + start)
		Expect(first.Text("[messages.#.text,requests.#.text,more]")).To(MatchJSON(`[["one", "two"], ["one"], true]`))
		second := s.get("/ledger?limit=3&after=" + first.Text("next"))
		Expect(second.Text("[messages,requests.#.text,more]")).To(MatchJSON(`[[], ["two"], false]`))
		Expect(s.get("/requests?after=" + second.Text("next")).Text("requests")).To(Equal("[]"))
	})

	It("gives a message again when it is edited, and when it is deleted", func() {
		id := s.botPosts("draft").Text("id")
		s.bot.JSON("/v1/edit", fields{"chat": s.bot.Direct, "id": id, "text": "final"})
		s.World().Repeat(s.bot.Direct, id)
		s.World().Remove(s.bot.Direct, id)
		Expect(s.get("/messages?after=" + start).Text("messages.#.{text,edited,deleted}")).To(MatchJSON(
			`[{"text": "draft"}, {"text": "final", "edited": true}, {"text": "final", "edited": true, "deleted": true}]`))
	})

	It("leaves out what no human sees", func() {
		s = serve(matrix.Dialect{})
		s.World().Reword(s.bot.Direct, s.post("/messages", fields{"text": "a"}).Text("id"), "b")
		Expect(s.get("/messages?chat=direct").Text("messages.#.text")).To(MatchJSON(`["a", "b"]`))
	})

	It("waits for the next entry that passes the filters", func() {
		answered := make(chan rig.Answer, 1)
		go func() {
			defer GinkgoRecover()
			answered <- s.get("/messages?wait=1m&chat=direct&fromBot=true&after=" + start)
		}()
		Eventually(s.asked).Should(Receive(HavePrefix("wait")))
		s.post("/messages", fields{"text": "from the user"})
		s.post("/messages", fields{"text": "elsewhere", "chat": "group", "from": "bot"})
		s.botPosts("pong")
		Expect((<-answered).Text("messages.#.text")).To(MatchJSON(`["pong"]`))
	})

	It("answers with nothing when the wait ends", func() {
		Expect(s.get("/handovers?wait=1ms").Body).To(MatchJSON(`{"handovers": [], "next": 1, "more": false, "dropped": false}`))
	})

	It("shows an event being offered and acknowledged", func() {
		said := s.post("/messages", fields{"text": "ping"})
		s.botPolls(0)
		s.bot.JSON("/v1/events", fields{"ack": 1})
		Expect(s.get("/handovers").Text("handovers.#.stage")).To(MatchJSON(`["offer", "ack"]`))
		Expect(s.get("/handovers?stage=ack").Text("handovers.0.message")).To(Equal(said.Text("serial")))
		Expect(s.get("/requests?effect=receive").Text("requests.#")).To(Equal("2"))
		Expect(s.get("/requests?effect=post").Text("requests.#")).To(Equal("0"))
	})

	It("tells a reader that has fallen behind what is kept, and keeps the other lists", func() {
		s.botPosts("early")
		for range 2 * fake.Retained {
			s.World().Say(fake.Message{Chat: s.bot.Group, Text: "chatter"})
		}
		behind := s.get("/messages")
		Expect(behind.Text("[dropped,more,messages.#]")).To(MatchJSON(`[true, true, 1000]`))
		Expect(s.get("/messages?limit=1&after=" + behind.Text("next")).Text("dropped")).To(Equal("false"))
		Expect(s.get("/requests").Text("[dropped,requests.#.text]")).To(MatchJSON(`[false, ["early"]]`))
	})
})

// BenchmarkRead asks for the latest message of a short ledger, and of a long one.
func BenchmarkRead(b *testing.B) {
	for _, size := range []int{10, fake.Retained} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			server, err := fake.Listen(qa.Dialect{}, 0)
			if err != nil {
				b.Fatal(err)
			}
			defer server.Close()
			in := inspector.New(server)
			defer in.Close()
			platform := in.Platforms()[0]
			for range size {
				platform.World().Say(fake.Message{Chat: platform.Access().Targets["group"], Text: "chatter"})
			}
			request := httptest.NewRequest(http.MethodGet, "http://localhost/api/platforms/qa/ledger?after="+strconv.Itoa(size), nil)
			for b.Loop() {
				answer := httptest.NewRecorder()
				if in.ServeHTTP(answer, request); answer.Code != http.StatusOK {
					b.Fatal(answer.Body)
				}
			}
		})
	}
}
