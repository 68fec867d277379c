package matrix_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// joined is a path in the one room of a sync.
func (a answer) joined(path string) gjson.Result { return a.get("rooms.join.*." + path) }

func (a answer) timeline(path string) string { return a.joined("timeline.events.#." + path).Raw }

func syncAfter(earlier answer, query string) answer {
	return get(v3 + "/sync?since=" + earlier.get("next_batch").Str + query)
}

var _ = Describe("sync", func() {
	var first answer
	BeforeEach(func() {
		say("old")
		first = get(v3 + "/sync?timeout=30000")
	})

	It("starts with history and state, and listens only from a token", func() {
		Expect(first.timeline("content.body")).To(Equal(`["old"]`))
		Expect(first.joined("state.events.#.type").Value()).To(ContainElements("m.room.create", "m.room.member"))
		Expect(bot.Listening()).To(BeFalse())
		Expect(syncAfter(first, "").get("rooms").Raw).To(BeEmpty())
		Expect(bot.Listening()).To(BeTrue())
	})

	It("gives the same events for a token each time, after a later token too", func() {
		say("a")
		second := syncAfter(first, "")
		say("b")
		Expect(syncAfter(second, "").timeline("content.body")).To(Equal(`["b"]`))
		Expect(syncAfter(first, "").timeline("content.body")).To(Equal(`["a","b"]`))
	})

	It("waits for an event", func() {
		answered := make(chan answer, 1)
		go func() {
			defer GinkgoRecover()
			answered <- syncAfter(first, "&timeout=30000")
		}()
		Eventually(bot.Listening, "30s").Should(BeTrue())
		id := say("a")
		Eventually(answered, "30s").Should(Receive(HaveField("Body", ContainSubstring(id))))
	})

	It("cuts a timeline to its limit, and leaves the gap to /messages", func() {
		for i := range 12 {
			say(strconv.Itoa(i))
		}
		cut := syncAfter(first, "")
		Expect(cut.joined("timeline.[limited,events.#,events.0.content.body]").Raw).To(Equal(`[true,10,"2"]`))
		since, gapEnd := first.get("next_batch").Str, cut.joined("timeline.prev_batch").Str
		Expect(get(inRoom("/messages?dir=b&from=" + gapEnd + "&to=" + since)).strings("chunk.#.content.body")).To(Equal([]string{"1", "0"}))
		Expect(get(inRoom("/messages?dir=f&from=" + since + "&to=" + gapEnd)).strings("chunk.#.content.body")).To(Equal([]string{"0", "1"}))

		wide := `{"room":{"timeline":{"limit":12}}}`
		stored := call(http.MethodPost, v3+"/user/"+bot.UserID+"/filter", wide).get("filter_id").Str
		for _, filter := range []string{url.QueryEscape(wide), stored} {
			Expect(syncAfter(first, "&filter="+filter).joined("timeline.[limited,events.#]").Raw).To(Equal(`[false,12]`))
		}
	})

	It("repeats an event under its id, without moving the gap", func() {
		id := say("a")
		second := syncAfter(first, "")
		say("b")
		world.Repeat(room, id)
		say("c")
		cut := syncAfter(second, "&filter="+url.QueryEscape(`{"room":{"timeline":{"limit":1}}}`))
		Expect(cut.timeline("content.body")).To(Equal(`["a","c"]`))
		Expect(cut.joined("timeline.events.0.event_id").Str).To(Equal(id))
		Expect(get(inRoom("/messages?dir=b&limit=1&from=" + cut.joined("timeline.prev_batch").Str)).strings("chunk.#.content.body")).To(Equal([]string{"b"}))
	})

	It("shows a bot its own events, and no one else their transaction ids", func() {
		other := world.AddAccount()
		token := callWith(bearer(other.Token), http.MethodGet, v3+"/sync", nil).get("next_batch").Str
		sendUnder("mine", text("a"))
		Expect(syncAfter(first, "").timeline("unsigned.transaction_id")).To(Equal(`["mine"]`))
		theirs := callWith(bearer(other.Token), http.MethodGet, v3+"/sync?since="+token, nil)
		Expect(theirs.timeline("[content.body,unsigned.transaction_id]")).To(Equal(`[["a"]]`))
	})

	It("makes events of the human's edit and deletion, and keeps the original as it was", func() {
		id := say("a")
		world.Reword(room, id, "b")
		edited := syncAfter(first, "")
		Expect(edited.timeline(`content.[body,m\.new_content.body,m\.relates_to.event_id]`)).To(Equal(`[["a"],["* b","b","` + id + `"]]`))
		Expect(lastMessage().Aliases).To(ConsistOf(edited.joined("timeline.events.1.event_id").Str))

		world.Remove(room, id)
		Expect(syncAfter(edited, "").timeline("[type,content.redacts]")).To(Equal(`[["m.room.redaction","` + id + `"]]`))
		Expect(get(inRoom("/messages?dir=b")).strings("chunk.#.content.body")).To(Equal([]string{"* b", "old"}))
		Expect(world.Ledger().Handovers).To(And(
			HaveEach(HaveField("Message", lastMessage().Serial)),
			HaveExactElements(HaveField("Kind", fake.Posted), HaveField("Kind", fake.Edited), HaveField("Kind", fake.Deleted)),
		))
	})

	It("words a mention and a tag as a client would", func() {
		world.Say(fake.Message{Chat: room, Text: "<a>", Mentions: []string{bot.UserID}, Tag: json.RawMessage(`{"org.example.tag":1}`)})
		content := syncAfter(first, "").joined("timeline.events.0.content")
		Expect(content.Get(`[m\.mentions.user_ids,org\.example\.tag]`).Raw).To(Equal(`[["` + bot.UserID + `"],1]`))
		Expect(content.Get("body").Str).To(HaveSuffix(": <a>"))
		Expect(content.Get("formatted_body").Str).To(And(ContainSubstring(bot.UserID), HaveSuffix("&lt;a&gt;")))
	})

	It("names a direct room, also one made since the token", func() {
		direct := world.AddChat(fake.Direct)
		world.Say(fake.Message{Chat: direct, Text: "a"})
		for _, synced := range []answer{get(v3 + "/sync"), syncAfter(first, "")} {
			Expect(synced.strings(`account_data.events.#(type=="m.direct").content.*`)).To(ConsistOf(direct))
		}
	})

	It("refuses a token, a filter or a timeout that it cannot read", func() {
		Expect(get(v3 + "/sync?since=x")).To(beRefused(400, "M_UNKNOWN", "token"))
		Expect(get(v3 + "/sync?filter=7")).To(beRefused(400, "M_INVALID_PARAM", "filter"))
		Expect(get(v3 + "/sync?timeout=soon")).To(beRefused(400, "M_INVALID_PARAM", "timeout"))
	})
})

var _ = Describe("a message's tag", func() {
	It("is its custom keys, until an edit replaces them", func() {
		id := send(text("a", "org.example.tag", 1, "m.mentions", object{})).id()
		Expect(lastMessage().Tag).To(MatchJSON(`{"org.example.tag":1}`))

		change := edit(id, "b")
		change["org.example.tag"] = 2
		editID := send(change).id()
		Expect(lastMessage()).To(And(HaveField("Tag", BeEmpty()), HaveField("Aliases", ConsistOf(editID))))

		change["m.new_content"] = text("c", "org.example.tag", 3)
		send(change)
		Expect(lastMessage().Tag).To(MatchJSON(`{"org.example.tag":3}`))
	})
})
