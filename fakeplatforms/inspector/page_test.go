package inspector_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/internal/browser"
)

var _ = Describe("The page", Ordered, ContinueOnFailure, func() {
	var (
		chromium *browser.Browser
		s        *site
		page     *browser.Page
	)
	shown := func(selector string) AsyncAssertion {
		return Eventually(func() []string { return page.Texts(selector) }).WithPolling(50 * time.Millisecond).WithOffset(1)
	}
	write := func(text string) { page.Do(chromedp.SendKeys(chromedp.CSS("#text"), text)) }
	choose := func(selector, value string) {
		browser.Eval[bool](page, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q}).dispatchEvent(new Event("change"))`, selector, value))
	}
	BeforeAll(func() { chromium = browser.Start(GinkgoT()) })
	BeforeEach(func() {
		s = serve(qa.Dialect{}, slack.Dialect{})
		page = chromium.Open(GinkgoT(), s.url)
		shown("#places .thread").Should(ConsistOf("A thread"))
	})

	It("shows a bot's requests and messages as they happen, and their markup as text", func() {
		markup := `<img src=x onerror=alert(1)>` + strings.Repeat("w", 200)
		id := s.botPosts(markup).Text("id")
		shown("#messages .text").Should(ConsistOf(markup))
		shown("#traffic li").Should(ConsistOf(MatchRegexp(`post\s+applied\s+Direct · <img`)))
		Expect(page.Texts("main img")).To(BeEmpty())
		page.Show(browser.Phone)
		Expect(page.Overflow()).To(BeZero())

		s.bot.JSON("/v1/edit", fields{"chat": s.bot.Direct, "id": id, "text": "plain"})
		shown("#messages li").Should(ConsistOf(MatchRegexp(`(?s)edited.*plain$`)))
		Expect(page.Errors()).To(BeEmpty())
		Expect(page.Requests()).To(HaveEach(HavePrefix(s.url)))
	})

	It("speaks to a bot that polls, as the user and as another bot", func() {
		write("ping")
		page.Click("#say .primary")
		heard := s.botPolls(0).Get("events.0.message")
		Expect(heard.Get("[sender,text,mentions]").Value()).To(HaveExactElements(s.bot.Bot.Human(), "ping"))
		shown("#status").Should(ConsistOf("The bot has connected"))
		shown("#traffic li").Should(ConsistOf(ContainSubstring("Bot is offered event 1, by poll")))

		other := s.World().Accounts()[1].UserID
		page.Click("#places .thread")
		page.Click("#messages button")
		page.Click("#mention")
		choose("#from", other)
		write("psst\r")
		thread := s.Access().Targets["thread"]
		Expect(s.botPolls(1).Get("events.0.message.[sender,text,thread,replyTo,mentions.0]").Value()).To(
			HaveExactElements(other, "psst", thread, thread, s.bot.Bot.UserID))
		shown("#messages .text").Should(HaveExactElements("A thread", "@Bot psst"))
		page.Click("#places button:nth-child(3)")
		shown("#messages li").Should(ConsistOf(MatchRegexp(`A thread\s+1 in the thread$`)))
	})

	It("arms a fault, which fires, and says what is wrong with another", func() {
		choose("#kind", "rate-limit")
		page.Click("#arm button")
		shown("#armed li").Should(ConsistOf("post=rate-limit:2s"))
		Expect(s.botPosts("pong").Status).To(Equal(http.StatusTooManyRequests))
		shown("#traffic .trouble").Should(ContainElement("rate-limit"))
		shown("#armed li").Should(BeEmpty())

		choose("#wait", "soon")
		page.Click("#arm button")
		shown("#arm output").Should(ConsistOf(ContainSubstring("such as rate-limit:5s")))
	})

	It("keeps only the latest messages, and follows a reset and a change of platform", func() {
		for i := range 1500 {
			s.World().Say(fake.Message{Chat: s.bot.Direct, Text: strconv.Itoa(i)})
		}
		s.botPolls(0)
		s.botPolls(100)
		shown("#messages .text").Should(And(HaveLen(200), ContainElement("1499")))
		shown("#traffic li").Should(And(HaveLen(200), ContainElement(ContainSubstring("offered event 200"))))
		s.post("/reset", nil)
		shown("#messages li, #traffic li").Should(BeEmpty())
		page.Click(`#platforms [href="#slack"]`)
		shown("#kind option").Should(ContainElement("error-not-in-channel"))
	})

	It("cannot be driven, read or framed by another site's page", func() {
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><body>") }))
		DeferCleanup(other.Close)
		world := s.World()
		page.Do(chromedp.Navigate(other.URL))
		Expect(browser.Eval[[]string](page, fmt.Sprintf(`(async (site, api) => {
			const frame = Object.assign(document.createElement("iframe"), {src: site});
			await new Promise((onload) => document.body.append(Object.assign(frame, {onload})));
			await fetch(api + "/reset", {method: "POST", mode: "no-cors"}).catch(() => {});
			const say = {method: "POST", headers: {"Content-Type": "application/json"}, body: '{"text": "hello"}'};
			return (await Promise.allSettled([fetch(api), fetch(api + "/messages", say)])).map((result) => result.status);
		})(%q, %q)`, s.url, s.api))).To(HaveExactElements("rejected", "rejected"))
		Expect(s.World()).To(BeIdenticalTo(world))
		Expect(s.get("/messages?chat=direct").Text("messages")).To(Equal("[]"))
		Eventually(page.Errors).Should(ContainElement(ContainSubstring("frame-ancestors")))
	})
})
