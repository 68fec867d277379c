package inspector_test

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("A request", func() {
	var s *site
	BeforeEach(func() { s = serve(qa.Dialect{}) })

	DescribeTable("for another site can neither read nor speak", func(headers ...string) {
		for _, answer := range []any{
			send(http.MethodGet, s.url+"/", "", headers...),
			send(http.MethodGet, s.api, "", headers...),
			send(http.MethodOptions, s.api+"/messages", "", headers...),
			send(http.MethodPost, s.api+"/messages", `{"text": "hello"}`, headers...),
		} {
			Expect(answer).To(And(beRefused(403, ": use "), HaveField("Header", Not(HaveKey(HavePrefix("Access-Control"))))))
		}
		Expect(s.get("/messages?chat=direct").Text("messages")).To(Equal("[]"))
	},
		Entry("by a name that was pointed at loopback", "Host", "site.test", "Sec-Fetch-Site", "same-origin"),
		Entry("by a name that starts like loopback", "Host", "127.0.0.1.site.test", "Sec-Fetch-Dest", "document"),
		Entry("from another site", "Sec-Fetch-Site", "cross-site"),
		Entry("from another port", "Sec-Fetch-Site", "same-site"),
		Entry("from another origin, in an old browser", "Origin", "http://127.0.0.1:1"),
		Entry("from a sandbox", "Origin", "null"),
	)

	DescribeTable("may name loopback in any way, as a forwarded port does", func(host string) {
		succeeded(send(http.MethodGet, s.api, "", "Host", host, "Origin", "http://"+host))
	}, Entry(nil, "localhost:8080"), Entry(nil, "[::1]:8080"), Entry(nil, "127.0.0.1"))

	It("may follow another site's link to the page, and to nothing else", func() {
		link := []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}
		Expect(succeeded(send(http.MethodGet, s.url, "", link...)).Header.Get("Content-Security-Policy")).To(
			And(HavePrefix("default-src 'none'"), ContainSubstring("frame-ancestors 'none'")))
		Expect(send(http.MethodGet, s.api, "", link...)).To(beRefused(403, "another site"))
	})

	It("must call its body JSON, which a form cannot", func() {
		Expect(send(http.MethodPost, s.api+"/messages", `{"text": "a"}`, "Content-Type", "text/plain")).To(beRefused(415, "curl --json"))
		Expect(send(http.MethodPost, s.api+"/reset", "", "Content-Type", "text/plain")).To(beRefused(415, "curl --json"))
	})

	It("may have a byte order mark, CRLF and any letter case", func() {
		said := send(http.MethodPost, s.url+"/api/platforms/QA/messages", "\ufeff{\r\n\"Text\": \"a\"}\r\n", "Content-Type", "Application/JSON; charset=utf-8")
		Expect(succeeded(said).Text("text")).To(Equal("a"))
	})

	DescribeTable("that is wrong is told the cause and the fix", func(line, body string, status int, pattern string) {
		method, path, _ := strings.Cut(line, " ")
		Expect(send(method, s.url+"/api/platforms/"+path, body)).To(beRefused(status, pattern))
	},
		func(line, _ string, _ int, pattern string) string { return line + ": " + pattern },
		Entry(nil, "GET irc", "", 404, `"irc" is not served: choose from qa`),
		Entry(nil, "GET qa/say", "", 404, `there is no .*/say: use .*/messages`),
		Entry(nil, "PUT qa/faults", "", 405, `use DELETE, GET, POST`),
		Entry(nil, "GET qa/messages?since=1", "", 400, `no parameter "since" here: choose from after, `),
		Entry(nil, "GET qa/messages?after=2", "", 400, `after=2: write a whole number from 0 to 1`),
		Entry(nil, "GET qa/messages?limit=0", "", 400, `from 1 to 1000`),
		Entry(nil, "GET qa/messages?wait=5", "", 400, `at most 5m, such as 10s`),
		Entry(nil, "GET qa/messages?chat=%zz", "", 400, `percent-encode`),
		Entry(nil, "GET qa/requests?effect=send", "", 400, `choose from post, edit`),
		Entry(nil, "POST qa/messages", "", 400, `there is no text`),
		Entry(nil, "POST qa/messages", `{"text": "a"`, 400, `unexpected end .* like \{text: string, `),
		Entry(nil, "POST qa/messages", `{"text": "a"} {}`, 400, `after top-level value`),
		Entry(nil, "POST qa/messages", `{"txt": "a"}`, 400, `unknown field "txt"`),
		Entry(nil, "POST qa/messages", `{"chat": 7}`, 400, `chat cannot be a JSON number. .* chat: string`),
		Entry(nil, "POST qa/messages", "{\"text\": \"\xe9\"}", 400, `not UTF-8`),
		Entry(nil, "POST qa/messages", strings.Repeat(" ", 1<<20+1), 413, `at most 1 MiB`),
		Entry(nil, "POST qa/messages", `{"text": "`+strings.Repeat("é", 2001)+`"}`, 400, `at most 2000 characters`),
		Entry(nil, "POST qa/messages", `{"text": "a", "chat": "x"}`, 400, `no chat "x": .* direct, group, forum`),
		Entry(nil, "POST qa/messages", `{"text": "a", "from": "x"}`, 400, `no bot "x": choose from .* user or bot`),
		Entry(nil, "POST qa/messages", `{"text": "a", "mentions": ["x"]}`, 400, `mentions: there is no bot "x"`),
		Entry(nil, "POST qa/messages", `{"text": "a", "replyTo": "x"}`, 400, `shows no message "x"`),
		Entry(nil, "POST qa/messages", `{"text": "a", "opensThread": true}`, 400, `give a forum`),
		Entry(nil, "POST qa/chats", `{"kind": "room"}`, 400, `choose from direct, group, forum`),
		Entry(nil, "POST qa/faults", `{}`, 400, `no fault to arm`),
		Entry(nil, "POST qa/webhook", `{}`, 400, `has no webhooks`),
	)
})
