package discord_test

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/textproto"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

const bare fake.Form = 0

var _ = DescribeTable("markdown",
	func(source, shown string, forms fake.Form) {
		post(world.Group, fields{"content": source})
		Expect(world.LastMessage().Text).To(Equal(shown))
		Expect(world.LastMessage().Forms).To(Equal(forms))
	},
	Entry("hides the markers of styles", "**a** *b* _c_ __d__ ~~e~~ ||f|| ***g*** *h **i** j*", "a b c d e f g h i j", fake.FormMarkup),
	Entry("shows stray markers", "2 * 3 * 4 in snake_case_name, **open", "2 * 3 * 4 in snake_case_name, **open", bare),
	Entry("takes a backslash before punctuation", `\*a\* \\ C:\new \<@1>`, `*a* \ C:\new <@1>`, bare),
	Entry("has no entities, and keeps indentation", "&amp; <b>\n    x", "&amp; <b>\n    x", bare),
	Entry("reads nothing in code", "`*a*` `` b`c `` ```go\n  \\*d\n```e", "*a* b`c \n  \\*d\ne", fake.FormMarkup),
	Entry("reads nothing in a URL", `https://a.test/_b_\_`, `https://a.test/_b_\_`, bare),
	Entry("shows a link's label", "[**a**](https://a.test) [b](nowhere)", "a [b](nowhere)", fake.FormMarkup),
	Entry("takes block marks at the start of a line", "# a\n> b\n- c\n-# d # e\n>>> f\ng", "a\nb\n• c\nd # e\nf\ng", fake.FormMarkup),
)

var _ = DescribeTable("a mass mention",
	func(body fields, notifies bool) {
		post(world.Group, body)
		Expect(world.LastMessage().MassMention).To(Equal(notifies))
	},
	Entry("notifies by default", fields{"content": "hi @everyone"}, true),
	Entry("may be of a role", fields{"content": "<@&5>", "allowed_mentions": fields{"roles": []string{"5"}}}, true),
	Entry("is stopped by allowed_mentions", fields{"content": "@here <@&5>", "allowed_mentions": fields{"parse": []string{"users"}}}, false),
	Entry("does nothing in code or an embed", fields{"content": "`@here`", "embeds": []fields{{"description": "@everyone"}}}, false),
)

var _ = Describe("a card", func() {
	row := func(buttons ...fields) []fields { return []fields{{"type": 1, "components": buttons}} }
	confirm := fields{"type": 2, "style": 1, "label": "Yes", "custom_id": "yes"}

	It("shows its embeds and the labels of its buttons", func() {
		post(world.Group, fields{
			"embeds":     []fields{{"title": "Order", "description": "**17**", "fields": []fields{{"name": "to", "value": "you"}}}},
			"components": row(confirm, fields{"type": 2, "style": 5, "label": "Open", "url": "https://a.test"}),
		})
		card := world.LastMessage()
		Expect(card.Kind()).To(Equal(fake.Card))
		Expect(card).To(And(HaveField("Text", "Order\n17\nto\nyou\nYes\nOpen"), HaveField("Links", ConsistOf("https://a.test"))))
	})

	It("takes the newer layout only under its flag", func() {
		layout := []fields{{"type": 17, "components": []fields{{"type": 10, "content": "# Order"}}}}
		expectFormError(create(world.Group, fields{"components": layout}), "components.0", "UNION_TYPE_CHOICES")
		post(world.Group, fields{"components": layout, "flags": 1 << 15})
		Expect(world.LastMessage().Text).To(Equal("Order"))
	})

	It("names the field that is wrong", func() {
		expectFormError(create(world.Group, fields{"embeds": []fields{{"title": strings.Repeat("a", 257)}}}), "embeds.0.title", "BASE_TYPE_MAX_LENGTH")
		expectFormError(create(world.Group, fields{"components": row(confirm, confirm)}), "components.0.components.1.custom_id", "COMPONENT_CUSTOM_ID_DUPLICATED")
	})
})

func upload(payload fields, files ...fake.File) rig.Answer {
	GinkgoHelper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	Expect(form.WriteField("payload_json", string(encode(payload)))).To(Succeed())
	for i, file := range files {
		part, err := form.CreatePart(textproto.MIMEHeader{
			"Content-Disposition": {multipart.FileContentDisposition(fmt.Sprintf("files[%d]", i), file.Name)}, "Content-Type": {file.MimeType},
		})
		Expect(err).NotTo(HaveOccurred())
		Expect(part.Write(file.Data)).To(Equal(len(file.Data)))
	}
	Expect(form.Close()).To(Succeed())
	return world.Do("POST", "/api/v10/"+messages(world.Group), asBot(form.FormDataContentType()), body.Bytes())
}

var _ = Describe("files", func() {
	picture := fake.File{Name: "a.png", MimeType: "image/png", Data: []byte("png")}
	sound := fake.File{Name: "a.ogg", MimeType: "audio/ogg", Data: []byte("ogg")}

	It("make one message, and an edit keeps those that it lists", func() {
		answer := upload(fields{"content": "two"}, picture, sound)
		Expect(world.LastMessage()).To(And(HaveField("Files", HaveExactElements(picture, sound)), HaveField("Forms", fake.FormImage|fake.FormFile)))
		call("PATCH", messages(world.Group)+"/"+answer.Text("id"), fields{"attachments": []fields{{"id": answer.Text("attachments.1.id")}}})
		Expect(world.LastMessage().Files).To(HaveExactElements(sound))
	})

	It("hold 10 MiB each", func() {
		expectError(upload(fields{}, fake.File{Name: "big", Data: make([]byte, 10<<20+1)}), 413, 40005)
	})

	It("are a voice message only when alone, described, and audio", func() {
		described := []fields{{"id": 0, "duration_secs": 1.5, "waveform": "gIA="}}
		expectError(upload(fields{"flags": 8192, "attachments": described, "content": "hi"}, sound), 400, 50159)
		expectError(upload(fields{"flags": 8192, "attachments": described}, picture), 400, 50160)
		expectError(upload(fields{"flags": 8192}, sound), 400, 50161)
		id := upload(fields{"flags": 8192, "attachments": described}, sound).Text("id")
		Expect(world.LastMessage().Forms).To(Equal(fake.FormVoice))
		expectError(call("PATCH", messages(world.Group)+"/"+id, fields{"content": "hi"}), 400, 50162)
	})
})
