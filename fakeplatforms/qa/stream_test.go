package qa_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("a stream on the QA channel", func() {
	var world *rig.Rig
	var id string
	BeforeEach(func() {
		world = rig.New(qa.Dialect{})
		id = world.JSON("/v1/post", fields{"chat": world.Group, "text": "a ", "stream": true}).Text("id")
	})
	write := func(operation string, given fields) string {
		given["chat"], given["id"] = world.Group, id
		return world.JSON("/v1/"+operation, given).Text("error")
	}
	shows := func(text string, streaming bool) OmegaMatcher {
		return And(HaveField("Text", text), HaveField("Streaming", streaming))
	}

	It("grows by deltas, and is replaced by the text of its stop", func() {
		write("append", fields{"text": "*b*"})
		Expect(world.LastMessage()).To(shows("a *b*", true))
		write("stop", fields{"text": "**c**", "markdown": true})
		Expect(world.LastMessage()).To(And(shows("c", false), HaveField("Forms", fake.FormMarkup)))
		Expect(write("append", fields{"text": "d"})).To(Equal("stream-closed"))
	})

	It("takes a write once under its key", func() {
		for range 2 {
			Expect(write("append", fields{"text": "b", "key": "k1"})).To(BeEmpty())
		}
		Expect(world.LastMessage()).To(shows("a b", true))
		for range 2 {
			Expect(write("stop", fields{"text": "c", "key": "k2"})).To(BeEmpty())
		}
	})

	It("stays as it was after a write that is refused", func() {
		Expect(write("append", fields{"text": strings.Repeat("b", 1999)})).To(Equal("too-long"))
		Expect(write("stop", fields{})).To(Equal("empty-message"))
		Expect(world.LastMessage()).To(shows("a ", true))
	})

	It("closes after five minutes, and an edit then makes it an ordinary message", func() {
		write("edit", fields{"text": "b"})
		world.Skip(5 * time.Minute)
		Expect(write("stop", fields{"text": "c"})).To(Equal("stream-closed"))
		Expect(world.LastMessage()).To(shows("b", true))
		write("edit", fields{"text": "c"})
		Expect(world.LastMessage()).To(shows("c", false))
	})

	It("is not found once it is deleted", func() {
		world.Remove(world.Group, id)
		Expect(write("append", fields{"text": "b"})).To(Equal("message-not-found"))
	})
})
