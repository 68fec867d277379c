package units_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/lifecycle"
)

func within(bytes int) richtext.Fits {
	return func(text richtext.Text) bool { return len(text.Plain()) <= bytes }
}

var _ = Describe("Layout", func() {
	var (
		layout  units.Layout
		image   = lifecycle.Attachment{Kind: lifecycle.AttachmentImage, Path: "a.png"}
		voice   = lifecycle.Attachment{Kind: lifecycle.AttachmentVoice, Path: "b.ogg"}
		buttons = []lifecycle.Button{{Label: "Open", URL: "http://a"}, {Label: "No", Value: "no"}}
		card    = lifecycle.Payload{Card: &lifecycle.Card{Title: "Hi", Text: "Go?", Buttons: buttons}}
	)
	BeforeEach(func() {
		layout = units.Layout{
			Markup:   func(text richtext.Text) string { return text.HTML("\n") },
			FitsText: within(30), FitsCaption: within(10), FitsCard: within(30), Voice: true,
		}
	})
	render := func(fallback bool, payloads ...lifecycle.Payload) (contents []units.Content, kinds []lifecycle.UnitKind) {
		GinkgoHelper()
		batch, err := layout.Render(lifecycle.RenderRequest{Message: lifecycle.Message{Payloads: payloads}, Fallback: fallback})
		Expect(err).NotTo(HaveOccurred())
		for _, unit := range batch.Units {
			content, err := units.Read(unit)
			Expect(err).NotTo(HaveOccurred())
			contents, kinds = append(contents, content), append(kinds, unit.Kind)
		}
		return contents, kinds
	}

	It("sends the words of a voice note after it, where it takes no caption", func() {
		layout.BareVoice = true
		contents, _ := render(false, lifecycle.Payload{Text: "hear", Attachments: []lifecycle.Attachment{voice}})
		Expect(contents).To(Equal([]units.Content{{File: &voice}, {Text: "hear"}}))
	})

	It("leaves plain text as typed, and drops what is blank", func() {
		contents, _ := render(false, lifecycle.Payload{Text: "**a** <b>"}, lifecycle.Payload{Text: " \n"})
		Expect(contents).To(Equal([]units.Content{{Text: "**a** <b>"}}))
	})

	It("sends every file in order, with a short text as the first one's caption", func() {
		contents, kinds := render(false, lifecycle.Payload{Text: "look", Attachments: []lifecycle.Attachment{image, voice}})
		Expect(contents).To(Equal([]units.Content{{Text: "look", File: &image}, {File: &voice}}))
		Expect(kinds).To(HaveExactElements(lifecycle.UnitMedia, lifecycle.UnitVoice))
	})

	It("sends a text that is too long for a caption after the file", func() {
		contents, _ := render(false, lifecycle.Payload{Text: "look at all this", Attachments: []lifecycle.Attachment{image}})
		Expect(contents).To(Equal([]units.Content{{File: &image}, {Text: "look at all this"}}))
	})

	It("sends a voice note as a file where there are none", func() {
		layout.Voice = false
		_, kinds := render(false, lifecycle.Payload{Attachments: []lifecycle.Attachment{voice}})
		Expect(kinds).To(HaveExactElements(lifecycle.UnitMedia))
	})

	It("spells a card out where there are no buttons", func() {
		layout.FitsCard = nil
		contents, _ := render(false, card)
		Expect(contents).To(Equal([]units.Content{{
			Text: "Hi\nGo?\nOpen (http://a)\nNo", Markup: "<b>Hi</b>\nGo?\n<a href=\"http://a\">Open</a>\nNo",
		}}))
	})

	It("spells a card out when its fallback would need more units", func() {
		layout.FitsText, layout.FitsCard = within(20), within(20)
		contents, _ := render(false, card)
		Expect(contents).To(HaveExactElements(HaveField("Text", "Hi\nGo?\n"), HaveField("Text", "Open (http://a)\nNo")))
	})

	It("covers the same content at each position of a fallback", func() {
		payloads := []lifecycle.Payload{
			{Text: "**one** two three [four](http://example)", Format: lifecycle.Markdown},
			{Text: "*hear*", Format: lifecycle.Markdown, Attachments: []lifecycle.Attachment{voice}},
			card,
		}
		plain, kinds := render(true, payloads...)
		Expect(plain).To(Equal([]units.Content{
			{Text: "one two three "},
			{Text: "four (http://example)"},
			{Text: "hear", File: &lifecycle.Attachment{Kind: lifecycle.AttachmentFile, Path: "b.ogg"}},
			{Text: "Hi\nGo?\nOpen (http://a)\nNo"},
		}))
		Expect(kinds).To(HaveExactElements(lifecycle.UnitText, lifecycle.UnitText, lifecycle.UnitMedia, lifecycle.UnitText))

		rich, _ := render(false, payloads...)
		Expect(rich).To(Equal([]units.Content{
			{Text: "one two three ", Markup: "<b>one</b> two three "},
			{Text: "four (http://example)", Markup: `<a href="http://example">four</a>`},
			{Text: "hear", Markup: "<i>hear</i>", File: &voice},
			{Text: "Hi\nGo?", Markup: "<b>Hi</b>\nGo?", Buttons: buttons},
		}))
	})
})

var _ = Describe("a unit", func() {
	It("replies only when it is the first", func() {
		request := lifecycle.SendRequest{Message: lifecycle.Message{Relation: &lifecycle.Relation{ReplyToID: "7"}}}
		Expect(units.ReplyToID(request)).To(Equal("7"))
		request.Unit.Index = 1
		Expect(units.ReplyToID(request)).To(BeEmpty())
	})

	DescribeTable("is refused as an edit",
		func(payload string) {
			_, err := units.ReadEdit(lifecycle.Unit{Payload: json.RawMessage(payload)})
			Expect(err).To(And(HaveField("Kind", lifecycle.KindInvalidPayload), HaveField("Sent", lifecycle.SentNo)))
		},
		Entry("when it holds a file", `{"file":{"kind":"image"}}`),
		Entry("when something else rendered it", `[1]`),
	)
})
