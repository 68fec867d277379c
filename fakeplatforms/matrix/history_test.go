package matrix_test

import (
	"net/url"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

const bodies = "chunk.#.content.body"

func related(rest string) answer {
	return get("/_matrix/client/v1/rooms/" + room + "/relations/" + rest)
}

func sayNumbers(count int) (ids []string) {
	for i := range count {
		ids = append(ids, say(strconv.Itoa(i)))
	}
	return ids
}

var _ = Describe("a room's history", func() {
	DescribeTable("is paged until an empty page has no end",
		func(dir string, want [][]string) {
			sayNumbers(3)
			var pages [][]string
			for from, more := "", true; more; {
				page := get(inRoom("/messages?limit=2&dir=" + dir + "&from=" + from))
				pages = append(pages, page.strings(bodies))
				from, more = page.get("end").Str, page.get("end").Exists()
			}
			Expect(pages).To(Equal(want))
			Expect(lastRequest().Effect).To(Equal(fake.Lookup))
		},
		Entry("backward", "b", [][]string{{"2", "1"}, {"0"}, nil}),
		Entry("forward", "f", [][]string{{"0", "1"}, {"2"}, nil}),
	)

	It("comes ten events a page, and at most a hundred", func() {
		sayNumbers(101)
		Expect(get(inRoom("/messages?dir=b")).strings(bodies)).To(HaveLen(10))
		Expect(get(inRoom("/messages?dir=b&limit=500")).strings(bodies)).To(HaveLen(90))
	})

	It("gives what came after a token, in either direction", func() {
		say("old")
		mark := get(inRoom("/messages?dir=b")).get("start").Str
		say("new")
		Expect(get(inRoom("/messages?dir=f&from=" + mark)).strings(bodies)).To(Equal([]string{"new"}))
		Expect(get(inRoom("/messages?dir=b&to=" + mark)).strings(bodies)).To(Equal([]string{"new"}))
	})

	It("refuses a bad token, direction or limit", func() {
		Expect(get(inRoom("/messages?from=" + say("x")))).To(beRefused(400, "M_UNKNOWN", "'from' parameter"))
		Expect(get(inRoom("/messages?dir=up"))).To(beRefused(400, "M_INVALID_PARAM", "dir"))
		Expect(get(inRoom("/messages?limit=-1"))).To(beRefused(400, "M_INVALID_PARAM", "limit"))
	})

	It("filters by sender and type before it counts", func() {
		send(text("mine"))
		redact(send(text("gone")).id())
		sayNumbers(3)
		filter := url.QueryEscape(`{"senders":["` + bot.UserID + `"],"types":["m.room.mess*"]}`)
		Expect(get(inRoom("/messages?dir=b&limit=2&filter=" + filter)).strings(bodies)).To(Equal([]string{"mine"}))
	})

	It("shows custom keys to all, and the transaction id only to the sender", func() {
		id := sendUnder("key", text("x", "org.example.origin", "o")).id()
		Expect(get(inRoom("/event/" + id)).get("unsigned.transaction_id").Str).To(Equal("key"))
		bot = world.AddAccount()
		theirs := get(inRoom("/event/" + id))
		Expect(theirs.get(`content.org\.example\.origin`).Str).To(Equal("o"))
		Expect(theirs.Body).NotTo(ContainSubstring("transaction_id"))
	})

	It("shows a message that was seeded as deleted as a redacted event", func() {
		gone := get(inRoom("/event/" + world.Say(fake.Message{Chat: room, Text: "x", Deleted: true})))
		Expect(gone.get("content").Raw).To(Equal("{}"))
		Expect(gone.get("unsigned.redacted_because.type").Str).To(Equal("m.room.redaction"))
		Expect(get(inRoom("/event/$unknown"))).To(beRefused(404, "M_NOT_FOUND", "Event not found."))
	})

	It("gives the events around one", func() {
		around := get(inRoom("/context/" + sayNumbers(7)[3] + "?limit=4"))
		Expect(around.strings("events_before.#.content.body")).To(Equal([]string{"2", "1"}))
		Expect(around.strings("events_after.#.content.body")).To(Equal([]string{"4", "5"}))
		Expect(get(inRoom("/messages?dir=f&from=" + around.get("end").Str)).strings(bodies)).To(Equal([]string{"6"}))
	})
})

var _ = Describe("a thread", func() {
	var root, reply string
	BeforeEach(func() {
		root = world.Say(fake.Message{Chat: room, Text: "root", OpensThread: true})
		world.Say(fake.Message{Chat: room, Text: "theirs", Thread: root})
		world.Say(fake.Message{Chat: room, Text: "gone", Thread: root, Deleted: true})
		reply = send(inThread(root, "mine")).id()
		send(edit(reply, "changed"))
	})

	It("is paged newest first, without redacted events", func() {
		first := related(root + "/m.thread?limit=1")
		Expect(first.strings(bodies)).To(Equal([]string{"mine"}))
		last := related(root + "/m.thread/m.room.message?from=" + first.get("next_batch").Str)
		Expect(last.strings(bodies)).To(Equal([]string{"theirs"}))
		Expect(last.Body).NotTo(ContainSubstring("next_batch"))
	})

	It("gives its edits only on request", func() {
		Expect(related(root + "/m.replace").strings(bodies)).To(BeEmpty())
		Expect(related(reply + "/m.replace").strings(bodies)).To(Equal([]string{"* changed"}))
		Expect(related(root + "?recurse=true&dir=f").strings(bodies)).To(Equal([]string{"theirs", "mine", "* changed"}))
	})

	It("is summed up on its root", func() {
		summary := get(inRoom("/event/" + root)).get(`unsigned.m\.relations.m\.thread`)
		Expect(summary.Get("count").Int()).To(BeEquivalentTo(2))
		Expect(summary.Get("latest_event.event_id").Str).To(Equal(reply))
	})
})
