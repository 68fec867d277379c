package reports_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/browser"
	"github.com/conform/conform/reports"
)

var _ = Describe("In a browser", Ordered, ContinueOnFailure, func() {
	var chromium *browser.Browser
	BeforeAll(func() { chromium = browser.Start(GinkgoT()) })

	// openFile also holds every page to no errors, no requests and no more width than a phone's.
	openFile := func(write func(io.Writer) error) *browser.Page {
		GinkgoHelper()
		file, err := os.Create(filepath.Join(GinkgoT().TempDir(), "page.html"))
		Expect(err).NotTo(HaveOccurred())
		Expect(write(file)).To(Succeed())
		Expect(file.Close()).To(Succeed())
		page := chromium.Open(GinkgoT(), "file://"+file.Name())
		DeferCleanup(func() {
			page.Show(browser.Phone)
			Expect(page.Overflow()).To(BeZero())
			Expect(page.Errors()).To(BeEmpty())
			Expect(page.Requests()).To(HaveExactElements("file://" + file.Name()))
		})
		return page
	}
	open := func(report *reports.Report) *browser.Page {
		GinkgoHelper()
		return openFile(func(w io.Writer) error { return reports.WriteHTML(w, report) })
	}

	It("a report leads with the verdict and what changed, and shows each failure beside its chat", func() {
		report := regressedRun()
		report.Failures[0].Chat = doubledChat()
		report.Failures = append(report.Failures, excusedRun().Failures...)
		page := open(report)

		Expect(page.Texts("h1, section h2")).To(HaveExactElements(
			"Broken", "What changed", "Failures", "Inconclusive", "Known failures", "Warnings", "Certificate", "Cases"))
		Expect(page.Texts("#gate")).To(ConsistOf(ContainSubstring("Weaker guarantee\ntext was exactly-once, and is none.")))
		Expect(page.Texts("#failures dd")).To(ContainElements(duplicate().Fix, duplicate().Replay))
		Expect(page.Texts("#failures .sequence li:has([aria-label=evidence]) time")).To(HaveExactElements("14ms", "1020ms"))
		Expect(page.Texts("#failures .chat li:has([aria-label=evidence]) .bubble")).To(HaveExactElements("pong", "pong"))
		Expect(page.Texts("#failures .chat small")).To(ContainElement("bot 2 · m9 · in thread t1 · silent · deleted"))
		Expect(page.Texts("#known summary")).To(ConsistOf(And(ContainSubstring("known, 38 cases"), ContainSubstring("SDK retries until version 3"))))
		Expect(page.Texts("#certificate dd")).To(ContainElements("delivery.reconcile", "origin, inbound.sender.isBot: its framework gives a handler only the text"))

		paper := func() string { return browser.Eval[string](page, "getComputedStyle(document.body).backgroundColor") }
		light := paper()
		page.Show(browser.Desktop.InDark())
		Expect(paper()).NotTo(Equal(light))
	})

	It("a replay shows its whole timeline, with an arrow for each thing that one actor tells another", func() {
		report := replayOf("inbound/founding-failure")
		page := open(report)

		steps := browser.Eval[[]string](page, `[...document.querySelectorAll(".sequence li")].map(
			(li) => li.dataset.lane + " " + li.className + " " + li.querySelector("p").textContent)`)
		Expect(page.Texts(".lanes b")).To(HaveExactElements("engine", "adapter", "platform", "user"))
		Expect(steps).To(HaveLen(len(report.Cases[0].Timeline)))
		for _, step := range []string{
			"2 back human writes", "1 back platform offers", "0 back adapter passes on", "0 across harness kills", "0 alone engine restarts",
			"0 forth engine answers", "1 forth platform takes the ack", "0 forth engine calls send", "1 forth platform post:", "0 back adapter answers",
		} {
			Expect(steps).To(ContainElement(HavePrefix(step)))
		}
	})

	It("a cell has the mark of its gravest case, and leads to its cases and from them to their cause", func() {
		page := open(sweptRun())

		Expect(browser.Eval[[]string](page, `[...document.querySelectorAll(".grid button")].map((b) => b.innerText + " " + b.title)`)).To(HaveExactElements(
			"✓ short × clean: 1 passed", "✕ short × close-after: 1 failed, 1 passed", "! short × two troubles: 1 known", "– voice × clean: 1 skipped",
			"? short × post: 1 inconclusive, 2 passed", "✓ live × clean: 2 passed", "✓ random × other: 1 passed"))

		page.Click(".grid .bad")
		Expect(page.Texts("dialog li code")).To(HaveExactElements(lostAnswer, "send/short/room/close-after@post.u0.a1"))
		page.Click("dialog li p:last-child a")
		Expect(page.Texts("dialog[open]")).To(BeEmpty())
		Expect(page.Texts(".finding:target[open] h3")).To(HaveExactElements(warning().Rule))
	})

	It("a large report stays small, and any of its cases can be found", func() {
		page := open(largeRun(5000))
		Expect(browser.Eval[int](page, `document.querySelectorAll("*").length`)).To(BeNumerically("<", 1000))

		page.Click("#find")
		page.Click("#more")
		Expect(page.Texts("#shown")).To(HaveExactElements("200 of 5000 shown."))
		page.Do(chromedp.SendKeys(chromedp.CSS("dialog input"), "U4321 passed"))
		Expect(page.Texts("dialog li code")).To(HaveExactElements(HaveSuffix(".u4321.a1")))
	})

	It("parity gives its answer, each condition's state in words, and the differences side by side", func() {
		report := comparedRun(reports.Broken, reports.Unmet)
		report.Parity.Conditions[0].State = reports.NotMeasured
		difference := &report.Parity.Conditions[1].Differences[0]
		difference.Left[0], difference.Right[0] = "posts 👍🏻 here", "posts 👍🏿 here"
		page := open(report)

		Expect(page.Texts(".lead")).To(HaveExactElements(report.Parity.Answer))
		Expect(page.Texts(".condition h3")).To(HaveExactElements("requests not measured", "receipts unmet"))
		Expect(page.Texts(".sides :is(th, td)")).To(HaveExactElements("direct", "durable", "posts 👍🏻 here", "posts 👍🏿 here", "m2", ""))
		Expect(page.Texts(".sides mark")).To(HaveExactElements("👍🏻", "👍🏿", "m2"))
	})

	Describe("markup and escapes stay text", func() {
		text := `</script></title></style><img src=x onerror="document.body.remove()">` + "\x1b[2J\u202e" + strings.Repeat("w", 300)
		shown := strings.NewReplacer("\x1b", `\x1b`, "\u202e", `\u202e`).Replace(text)

		It("in a report", func() {
			report := trickyRun(text)
			report.Failures[0].Chat = []reports.ChatMessage{{ID: text, Chat: text, From: text, Text: text, Files: []string{text}}}
			report.Cases[1].ID = "send/" + text + "/direct/" + text
			page := open(report)
			page.Click("#find")

			for _, part := range []string{".subject", "#gate", ".sides", "#failures summary", "#failures .sequence", ".bubble", "#failures .log", "dialog ol"} {
				Expect(page.Texts(part)).To(ConsistOf(ContainSubstring(shown)), part)
			}
			Expect(browser.Eval[string](page, "document.title")).To(ContainSubstring(shown))
			Expect(page.Texts("body")[0]).NotTo(Or(ContainSubstring("\x1b"), ContainSubstring("\u202e")))
			Expect(page.Texts("img")).To(BeEmpty())
		})

		It("in the matrix", func() {
			runs := []*reports.Report{certified(), trickyRun(text)}
			page := openFile(func(w io.Writer) error { return matrixFormat("matrix.html")(w, runs) })

			Expect(page.Texts("section:first-of-type tbody :is(th, td:last-child)")).To(HaveExactElements(shown, "not ready", "pocket", "not measured"))
		})
	})
})

var _ = DescribeTable("A page is written whole, and may load nothing, for", func(report *reports.Report) {
	Expect(written(reports.WriteHTML, report)).To(And(
		ContainSubstring(`http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;;`), HaveSuffix("</html>\n")))
}, everyVerdict())
