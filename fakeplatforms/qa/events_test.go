package qa_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("the QA channel's events", func() {
	var world *rig.Rig
	events := func(given fields) rig.Answer { return world.JSON("/v1/events", given) }
	BeforeEach(func() {
		world = rig.New(qa.Dialect{})
		events(nil)
	})

	It("tell of each change, with the message as it then stood", func() {
		id := world.Say(fake.Message{Chat: world.Direct, Text: "a"})
		world.Repeat(world.Direct, id)
		world.Reword(world.Direct, id, "b")
		world.Remove(world.Direct, id)
		world.Reword(world.Direct, id, "gone")
		answer := events(nil)
		Expect(answer.Get("events.#.[number,type,message.text]").Raw).To(MatchJSON(`[[1,"posted","a"],[2,"posted","a"],[3,"edited","b"],[4,"deleted","b"]]`))
		Expect(answer.Get("events.#.[chat,chatKind,message.id]").Value()).To(HaveEach(Equal([]any{world.Direct, "direct", id})))
	})

	It("show who wrote a message, whom it mentions, its thread and its metadata", func() {
		other := world.AddAccount().UserID
		root := world.JSON("/v1/post", fields{"chat": world.Forum, "text": "a", "metadata": fields{"k": 1}}).Text("id")
		world.Say(fake.Message{Chat: world.Forum, Thread: root, FromBot: true, Sender: other, Mentions: []string{world.Bot.UserID}, Tag: json.RawMessage(`{"k":2}`)})
		world.Say(fake.Message{Chat: world.Forum})
		Expect(events(nil).Get("events.#.message.[sender,fromBot,metadata.k,thread,mentions.0]").Value()).To(Equal([]any{
			[]any{world.Bot.Settings()["userId"], true, 1.0},
			[]any{other, true, 2.0, root, world.Bot.UserID},
			[]any{world.Bot.Human()},
		}))
	})

	It("come in pages of 100", func() {
		for range 101 {
			world.Say(fake.Message{Chat: world.Group})
		}
		Expect(events(nil).Text("events.#")).To(Equal("100"))
		Expect(events(fields{"ack": 100}).Get("events.#.number").Raw).To(Equal("[101]"))
	})

	It("refuse a position that is no number", func() {
		Expect(events(fields{"ack": "all"}).Text("error")).To(Equal("bad-request"))
	})
})
