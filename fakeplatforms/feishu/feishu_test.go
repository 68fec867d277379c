package feishu_test

import (
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func call(method, path string, body fields) rig.Answer {
	GinkgoHelper()
	return world.Do(method, "/open-apis/"+path, http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}}, fake.Encode(body))
}

func inString(value fields) string { return string(fake.Encode(value)) }

func create(kind string, content fields, uuid string) rig.Answer {
	GinkgoHelper()
	return call("POST", "im/v1/messages?receive_id_type=chat_id", fields{"receive_id": world.Group, "msg_type": kind, "content": inString(content), "uuid": uuid})
}

var hello = fields{"msg_type": "text", "content": `{"text": "hello"}`}

var _ = Describe("a message", func() {
	It("is posted once for a uuid, for an hour", func() {
		send := func() string { return create("text", fields{"text": "hi"}, "key").Text("data.message_id") }
		first := send()
		Expect(send()).To(And(HavePrefix("om_"), Equal(first)))
		world.Skip(time.Hour)
		Expect(send()).NotTo(Equal(first))
	})

	It("is limited in bytes, and a rich text more than a text", func() {
		long := strings.Repeat("包", 11_000)
		Expect(create("text", fields{"text": long}, "").Text("code")).To(Equal("0"))
		Expect(create("post", fields{"zh_cn": fields{"content": [][]fields{{{"tag": "text", "text": long}}}}}, "").Text("code")).To(Equal("230025"))
	})

	It("notifies everyone by a tag in a text, and not in a rich text's plain element", func() {
		const tag = `<at user_id="all"></at>`
		create("text", fields{"text": tag}, "")
		create("post", fields{"en_us": fields{"content": [][]fields{{{"tag": "text", "text": tag}}}}}, "")
		Expect(world.Ledger().Messages).To(HaveExactElements(HaveField("MassMention", true), And(HaveField("MassMention", false), HaveField("Text", tag))))
	})

	It("stays in the topic of the message that it answers, and cannot answer one that is recalled", func() {
		root := world.Say(fake.Message{Chat: world.Forum, Text: "topic", OpensThread: true})
		asked := world.Say(fake.Message{Chat: world.Forum, Text: "why?", Thread: root})
		Expect(call("POST", "im/v1/messages/"+asked+"/reply", hello).Text("data.thread_id")).To(HavePrefix("omt_"))
		Expect(world.LastMessage()).To(And(HaveField("Thread", root), HaveField("ReplyTo", asked)))
		world.Remove(world.Forum, asked)
		Expect(call("POST", "im/v1/messages/"+asked+"/reply", hello).Text("code")).To(Equal("230011"))
	})

	It("can be edited 20 times", func() {
		path := "im/v1/messages/" + create("text", fields{"text": "hi"}, "").Text("data.message_id")
		for range 20 {
			Expect(call("PUT", path, hello).Text("code")).To(Equal("0"))
		}
		Expect(call("PUT", path, hello).Text("code")).To(Equal("230072"))
	})

	It("takes as audio only a file of the type opus", func() {
		key := world.Multipart("/open-apis/im/v1/files", fields{"file_type": "stream", "file_name": "a.ogg", "file": []byte("OggS")}).Text("data.file_key")
		Expect(create("audio", fields{"file_key": key}, "").Text("code")).To(Equal("230055"))
	})
})

var _ = Describe("a streaming card", func() {
	var card string
	send := func() rig.Answer {
		return create("interactive", fields{"type": "card", "data": fields{"card_id": card}}, "")
	}
	write := func(text string, sequence int) string {
		return call("PUT", "cardkit/v1/cards/"+card+"/elements/e/content", fields{"content": text, "sequence": sequence}).Text("code")
	}
	BeforeEach(func() {
		const data = ` {"schema": "2.0", "config": {"streaming_mode": true}, "body": {"elements": [{"tag": "markdown", "element_id": "e", "content": "…"}]}}`
		card = call("POST", "cardkit/v1/cards", fields{"type": "card_json", "data": data}).Text("data.card_id")
		Expect(send().Text("code")).To(Equal("0"))
	})

	It("shows the whole text of each write, under a rising sequence, until it is closed", func() {
		Expect([]string{write("One", 1), write("One **two**", 2), write("late", 2)}).To(Equal([]string{"0", "0", "300317"}))
		Expect(world.LastMessage().Streaming).To(BeTrue())
		call("PATCH", "cardkit/v1/cards/"+card+"/settings", fields{"settings": `{"config": {"streaming_mode": false}}`, "sequence": 3})
		Expect(write("more", 4)).To(Equal("300309"))
		Expect(world.LastMessage()).To(And(HaveField("Text", "One two"), HaveField("Streaming", false)))
	})

	It("times out after ten minutes", func() {
		world.Skip(11 * time.Minute)
		Expect(write("One", 1)).To(Equal("200850"))
	})

	It("can be sent only once", func() { Expect(send().Text("code")).To(Equal("230099")) })
})
