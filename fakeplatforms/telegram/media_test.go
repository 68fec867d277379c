package telegram_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func picture(width, height int) []byte {
	GinkgoHelper()
	var data bytes.Buffer
	Expect(png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height)))).To(Succeed())
	return data.Bytes()
}

var _ = Describe("media", func() {
	upload := func(method string, given fields) rig.Answer {
		given["chat_id"] = world.Forum
		return world.Multipart(path(method), given)
	}

	It("comes as a part, an attach:// name, a file_id or a hosted URL", func() {
		data := picture(4, 3)
		first := upload("sendPhoto", fields{"photo": data})
		Expect(first.Get("result.photo.0.[width,height]").Raw).To(Equal("[4,3]"))
		upload("sendPhoto", fields{"photo": "attach://p", "p": data})
		call("sendPhoto", fields{"photo": first.Text("result.photo.0.file_id")})
		call("sendPhoto", fields{"photo": world.Host(fake.File{Name: "a.png", Data: data})})
		Expect(world.Ledger().Messages).To(And(HaveLen(4), HaveEach(And(
			HaveField("Forms", fake.FormImage), HaveField("Files", ConsistOf(HaveField("Data", data)))))))
	})

	It("may have a name with spaces and no quotes", func() {
		body := "--b\r\ncontent-disposition:form-data;name=\"document\";filename=a & b.bin\r\n\r\ndata\r\n--b--\r\n"
		world.Send(path("sendDocument")+"?chat_id="+world.Group, "multipart/form-data; boundary=b", []byte(body))
		Expect(world.LastMessage().Files).To(ConsistOf(HaveField("Name", "a & b.bin")))
	})

	It("is refused when it is missing, unknown, empty or misshapen", func() {
		expectBadRequest(call("sendVoice", nil), "there is no voice in the request")
		expectBadRequest(call("sendDocument", fields{"document": "nonsense"}), "wrong file identifier/HTTP URL specified")
		expectBadRequest(call("sendDocument", fields{"document": world.URL() + "/absent"}), "failed to get HTTP URL content")
		expectBadRequest(upload("sendDocument", fields{"document": []byte{}}), "file must be non-empty")
		expectBadRequest(upload("sendPhoto", fields{"photo": picture(21, 1)}), "PHOTO_INVALID_DIMENSIONS")
	})

	It("has a caption of up to 1024, which is no text to edit", func() {
		expectBadRequest(upload("sendVoice", fields{"voice": []byte("ogg"), "caption": strings.Repeat("a", 1025)}), "message caption is too long")
		id := upload("sendVoice", fields{"voice": []byte("ogg"), "caption": strings.Repeat("a", 1024)}).Text("result.message_id")
		expectBadRequest(call("editMessageText", fields{"message_id": id, "text": "b"}), "there is no text in the message to edit")
		call("editMessageCaption", fields{"message_id": id, "caption": "b"})
		Expect(world.LastMessage()).To(And(HaveField("Text", "b"), HaveField("Forms", fake.FormVoice)))
	})

	It("can be downloaded again", func() {
		id := upload("sendDocument", fields{"document": []byte("abc")}).Text("result.document.file_id")
		file := call("getFile", fields{"file_id": id}).Text("result.file_path")
		Expect(world.Send("/file"+path(file), "", nil).Body).To(Equal("abc"))
	})

	It("makes a message of each item in an album, or of none", func() {
		album := func(second string) rig.Answer {
			return upload("sendMediaGroup", fields{"a": picture(2, 2), "media": `[{"type":"photo","media":"attach://a","caption":"*one*","parse_mode":"Markdown"},` + second + `]`})
		}
		expectBadRequest(album(`{"type":"document","media":"attach://a"}`), "document can't be mixed")
		expectBadRequest(album(`{"type":"photo","media":"nonsense"}`), "wrong file identifier")
		answer := album(`{"type":"photo","media":"attach://a"}`)
		Expect(answer.Text("result.0.media_group_id")).To(And(Not(BeEmpty()), Equal(answer.Text("result.1.media_group_id"))))
		Expect(world.Ledger().Messages).To(HaveExactElements(HaveField("Text", "one"), HaveField("Text", "")))
	})
})
