package matrix_test

import (
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a reader", func() {
	const plain = fake.Form(0)

	DescribeTable("sees HTML rendered",
		func(html, shown string, forms fake.Form) {
			send(formatted(html))
			Expect(lastMessage()).To(And(HaveField("Text", shown), HaveField("Forms", forms)))
		},
		Entry("paragraphs and breaks", "<p>a<br>\nb</p>\n<p>c</p>\n", "a\nb\nc", plain),
		Entry("entities", "a &lt;b&gt; &amp;amp;&nbsp;c", "a <b> &amp;\u00a0c", plain),
		Entry("runs of white space", " a \n\t b ", "a b", plain),
		Entry("an unescaped tag", "List<String> x", "List x", plain),
		Entry("a reply fallback", "<mx-reply><blockquote>old</blockquote></mx-reply>new", "new", plain),
		Entry("a bare link", `<a href="https://a.test">https://a.test</a>`, "https://a.test", plain),
		Entry("nothing, which falls back to the body", "", "plain", plain),
		Entry("bold", "a <b>b</b>c", "a bc", fake.FormMarkup),
		Entry("code", "x<pre><code>if a:\n  b\n</code></pre>y", "x\nif a:\n  b\ny", fake.FormMarkup),
		Entry("a list", "<ul><li>a</li><li>b</li></ul>", "a\nb", fake.FormMarkup),
		Entry("a table", "<table><tr><td>a<td>b<tr><td>c</table>", "a b\nc", fake.FormMarkup),
		Entry("a spoiler", "<span data-mx-spoiler>a</span>", "a", fake.FormMarkup),
	)

	It("can follow a labelled link", func() {
		send(formatted(`<a href="https://a.test/?a=1&amp;b=2">here</a>`))
		Expect(lastMessage()).To(And(
			HaveField("Text", "here"), HaveField("Links", ConsistOf("https://a.test/?a=1&b=2")), HaveField("Forms", fake.FormMarkup)))
	})

	It("sees the body when the format is not named", func() {
		send(text("**a**", "formatted_body", "<b>a</b>"))
		Expect(seen()).To(Equal([]string{"**a**"}))
	})

	It("misses a quotation only when it is a reply's fallback", func() {
		const fallback = "> <@alice:matrix.test> one\n> two\n\nanswer"
		reply := object{"m.in_reply_to": object{"event_id": say("one")}}
		send(text(fallback, "m.relates_to", reply))
		send(text("> wise words\n\nanswer", "m.relates_to", reply))
		send(text(fallback))
		Expect(seen()).To(Equal([]string{"one", "answer", "> wise words\n\nanswer", fallback}))
	})

	It("is not notified of a notice, and is pinged only through m.mentions", func() {
		send(text("@room", "msgtype", "m.notice"))
		Expect(lastMessage()).To(And(HaveField("Silent", true), HaveField("MassMention", false)))
		send(text("all", "m.mentions", object{"room": true}))
		Expect(lastMessage()).To(And(HaveField("Silent", false), HaveField("MassMention", true)))
	})
})

const uploadPath = "/_matrix/media/v3/upload?filename=up.png"

// upload gives the content URI.
func upload(mimeType, data string) string {
	header := bearer(bot.Token)
	header.Set("Content-Type", mimeType)
	return callWith(header, http.MethodPost, uploadPath, data).get("content_uri").Str
}

func download(uri string) answer {
	return get(strings.Replace(uri, "mxc://", "/_matrix/client/v1/media/download/", 1))
}

func downloadByOldPath(uri string) answer {
	return get(strings.Replace(uri, "mxc://", "/_matrix/media/v3/download/", 1))
}

var _ = Describe("media", func() {
	var uri string
	BeforeEach(func() { uri = upload("image/png", "\x89PNG") })

	DescribeTable("shows the uploaded bytes",
		func(content object, caption string, form fake.Form) {
			content["url"] = uri
			send(content)
			Expect(lastMessage()).To(And(HaveField("Text", caption), HaveField("Forms", form),
				HaveField("Files", ConsistOf(fake.File{Name: "a.png", MimeType: "image/png", Data: []byte("\x89PNG")}))))
		},
		Entry("with the body as its name", text("a.png", "msgtype", "m.image"), "", fake.FormImage),
		Entry("with a body equal to its name", text("a.png", "msgtype", "m.file", "filename", "a.png"), "", fake.FormFile),
		Entry("with a caption", text("look", "msgtype", "m.image", "filename", "a.png"), "look", fake.FormImage),
		Entry("as a voice message", text("a.png", "msgtype", "m.audio"), "", fake.FormVoice),
	)

	It("is accepted with a web URL, and shows no file", func() {
		Expect(send(text("a.png", "msgtype", "m.image", "url", world.Host(fake.File{Name: "a.png"})))).To(succeed())
		Expect(lastMessage().Files).To(BeEmpty())
	})

	It("is downloaded only by the authenticated path", func() {
		file := download(uri)
		Expect(file.Body).To(Equal("\x89PNG"))
		Expect(file.header.Get("Content-Type")).To(Equal("image/png"))
		Expect(downloadByOldPath(uri)).To(beRefused(404, "M_NOT_FOUND", "Not found"))
	})

	DescribeTable("is served inline only if a browser can safely show it",
		func(mimeType, disposition string) {
			Expect(download(upload(mimeType, "x")).header.Get("Content-Disposition")).To(Equal(disposition + "; filename=up.png"))
		},
		EntryDescription("%s as %s"),
		Entry(nil, "image/png", "inline"),
		Entry(nil, "Text/Plain; charset=utf-8", "inline"),
		Entry(nil, "image/svg+xml", "attachment"),
	)

	It("is refused without a length, or over the advertised limit", func() {
		chunked := io.MultiReader(strings.NewReader("x"))
		Expect(call(http.MethodPost, uploadPath, chunked)).To(beRefused(400, "M_UNKNOWN", "Content-Length"))
		limit := int(get("/_matrix/client/v1/media/config").get(`m\.upload\.size`).Int())
		Expect(call(http.MethodPost, uploadPath, strings.Repeat("x", limit+1))).To(beRefused(413, "M_TOO_LARGE", "too large"))
	})
})
