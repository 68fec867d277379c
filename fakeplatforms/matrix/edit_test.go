package matrix_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("an edit", func() {
	It("is an event of its own that changes what shows, but not the thread", func() {
		root := say("root")
		original := send(inThread(root, "one")).id()
		change := send(edit(original, "two")).id()
		Expect(change).NotTo(Equal(original))
		Expect(seen()).To(Equal([]string{"root", "two"}))
		Expect(lastMessage()).To(And(HaveField("Edited", true), HaveField("Thread", root)))
		Expect(lastRequest()).To(And(HaveField("Effect", fake.Edit), HaveField("Messages", ConsistOf(lastMessage().Serial))))

		stored := get(inRoom("/event/" + original))
		Expect(stored.get("content.body").Str).To(Equal("one"))
		Expect(stored.get(`unsigned.m\.relations.m\.replace.event_id`).Str).To(Equal(change))
	})

	It("succeeds and changes nothing when readers would ignore it", func() {
		original := send(text("one")).id()
		change := send(edit(original, "two")).id()
		bare := edit(original, "no new content")
		delete(bare, "m.new_content")

		Expect(send(bare)).To(succeed())
		Expect(send(edit(change, "of an edit"))).To(succeed())
		Expect(send(edit(say("theirs"), "of another's message"))).To(succeed())
		Expect(seen()).To(Equal([]string{"two", "theirs"}))
	})

	It("does not bring a redacted message back", func() {
		original := send(text("one")).id()
		redact(original)
		Expect(send(edit(original, "two"))).To(succeed())
		Expect(seen()).To(BeEmpty())
	})

	It("is applied once when its answer is lost", func() {
		original := send(text("one")).id()
		world.Arm(fake.Edit, fake.Fault{Kind: fake.ServerErrorAfter})
		Expect(sendUnder("key", edit(original, "two"))).NotTo(succeed())
		send(edit(original, "three"))
		Expect(sendUnder("key", edit(original, "two"))).To(succeed())
		Expect(seen()).To(Equal([]string{"three"}))
	})
})

var _ = Describe("a redaction", func() {
	It("leaves an empty event, and hides its edits", func() {
		original := send(text("one", "org.example.key", "k")).id()
		send(edit(original, "two"))
		redaction := redact(original).id()
		Expect(lastRequest().Effect).To(Equal(fake.Delete))
		Expect(seen()).To(BeEmpty())

		stored := get(inRoom("/event/" + original))
		Expect(stored.get("content").Raw).To(Equal("{}"))
		Expect(stored.get("unsigned.redacted_because.event_id").Str).To(Equal(redaction))
		Expect(stored.Body).NotTo(ContainSubstring("m.replace"))
		Expect(related(original).strings("chunk")).To(BeEmpty())
		Expect(redact(original)).To(succeed())
	})

	It("of the last edit brings back the version before", func() {
		original := send(text("one")).id()
		second, third := send(edit(original, "two")).id(), send(edit(original, "three")).id()
		redact(third)
		Expect(seen()).To(Equal([]string{"two"}))
		redact(second)
		Expect(lastMessage()).To(And(HaveField("Text", "one"), HaveField("Edited", false)))
	})

	It("can be sent as an event", func() {
		content := object{"redacts": send(text("one")).id()}
		Expect(call(http.MethodPut, inRoom("/send/m.room.redaction/key"), content)).To(succeed())
		Expect(seen()).To(BeEmpty())
	})

	It("is refused for another's event, or an unknown one", func() {
		Expect(redact(say("theirs"))).To(beRefused(403, "M_FORBIDDEN", "permission to redact"))
		Expect(redact("$gone")).To(beRefused(404, "M_NOT_FOUND", "Could not find event"))
		Expect(seen()).To(Equal([]string{"theirs"}))
	})
})
