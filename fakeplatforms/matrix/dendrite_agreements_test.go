package matrix_test

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

// whole is all of an event but its time and its unsigned part.
const whole = "{type,event_id,sender,room_id,redacts,content}"

var unknownEvent = "$" + strings.Repeat("A", 43)

func replyTo(id string) object {
	return text("reply", "m.relates_to", object{"m.in_reply_to": object{"event_id": id}})
}

var agreements = []TableEntry{
	Entry("whoami", func() { note(get(v3+"/account/whoami"), "{user_id,is_guest}") }),
	Entry("a send with a custom key, an empty one and a long one", func() {
		note(stored(landed(send(text("café 😀 <b>", "org.example.origin", object{"n": 1<<53 - 1})))), whole)
		sent("")
		sent(strings.Repeat("a", 60000))
	}),
	Entry("a repeated transaction id, which counts for one device in one room", func() {
		landed(sendUnder("key", text("one")))
		landed(sendUnder("key", text("two")))
		landed(sendUnder("key", "not JSON"))
		landed(with(&bot, other, func() answer { return sendUnder("key", text("three")) }))
		with(&room, elsewhere, func() string { return landed(sendUnder("key", text("four"))) })
		note(page("dir=b"), bodies)
	}),
	Entry("a transaction id that a failure has not used up", func() {
		note(sendUnder("key", "[]"))
		note(stored(landed(sendUnder("key", text("one")))), whole)
	}),
	Entry("an edit under the transaction id of a send, which is swallowed", func() {
		landed(sendUnder("key", edit(landed(sendUnder("key", text("one"))), "two")))
	}),
	Entry("a transaction id in a sync, which only its sender sees", func() {
		ids := timeline("events.#.{unsigned.transaction_id}")
		first, theirFirst := firstSync(), with(&bot, other, firstSync)
		landed(sendUnder("key", text("one")))
		note(syncAfter(first, ""), ids)
		note(with(&bot, other, func() answer { return syncAfter(theirFirst, "") }), ids)
	}),
	Entry("an edit, which leaves its original as it was", func() {
		id := sent("one")
		landed(send(edit(id, "two")))
		note(stored(id), whole)
		note(related(id+"/m.replace"), "chunk.#."+whole)
	}),
	Entry("taking an edit that readers ignore, and a reply to an unknown event", func() {
		id := sent("one")
		landed(send(edit(landed(send(edit(id, "two"))), "of an edit")))
		landed(send(edit(theirs("theirs"), "of another's message")))
		landed(redact(id))
		landed(send(edit(id, "of a redacted event")))
		landed(send(replyTo(unknownEvent)))
	}),
	Entry("a redaction, and its repeats", func() {
		id := landed(send(text("one", "org.example.origin", "o")))
		note(stored(landed(redactUnder("key", id, object{"reason": "why"}))), whole)
		landed(redactUnder("key", id, object{}))
		note(stored(id), whole, "unsigned.redacted_because.event_id")
		note(redact(id), "event_id")
	}),
	Entry("a thread's relations, without a redacted event or a plain reply", func() {
		root := theirs("root")
		for _, words := range []string{"a", "b", "c"} {
			landed(send(inThread(root, words)))
		}
		landed(redact(landed(send(inThread(root, "gone")))))
		landed(send(replyTo(root)))
		note(related(root), "chunk.#."+whole)
		note(related(root+"/m.thread/m.room.message?dir=f"), bodies)
		note(related(root+"/m.replace"), bodies)
		first := note(related(root+"/m.thread?limit=2"), bodies)
		note(related(root+"/m.thread?limit=2&from="+first.get("next_batch").Str), bodies, "{next_batch}")
		note(page("dir=b"), bodies)
	}),
	Entry("an upload, and its download", func() {
		for _, mimeType := range []string{"image/png", "application/pdf"} {
			file := note(download(upload(mimeType, "\x89PNG")))
			transcript = append(transcript, file.Body, file.header.Get("Content-Type"), file.header.Get("Content-Disposition"))
		}
	}),
	Entry("pages of messages, and the events around one", func() {
		start := firstSync().get("next_batch").Str
		ids := sendNumbers(12)
		note(page("dir=b"), bodies)
		for from, more := "", true; more; {
			end := note(page("dir=b&limit=5&from="+from), bodies).get("end")
			from, more = end.Str, end.Exists()
		}
		note(page("dir=f&limit=5&from="+start), bodies)
		note(get(inRoom("/context/"+ids[5]+"?limit=4")), "events_before.#.content.body", "event."+whole, "events_after.#.content.body")
	}),
	Entry("a sync without a token, from one, and from an old one again", func() {
		events := timeline("events.#." + whole)
		theirs("old")
		first := note(get(v3+"/sync?timeout=0"+inline(onlyMessages)), events)
		id := sent("mine")
		landed(send(edit(id, "changed")))
		second := note(syncAfter(first, ""), events, timeline("limited"))
		landed(redactUnder("key", id, object{"reason": "why"}))
		third := note(syncAfter(second, ""), events)
		note(syncAfter(first, ""), events)
		note(syncAfter(third, "&timeout=50"), "["+timeline("events.0")+"]")
	}),
	Entry("a sync with a filter, and the gap that its limit leaves", func() {
		first, words := firstSync(), timeline("events.#.content.body")
		theirs("theirs")
		sendNumbers(4)
		path := v3 + "/user/" + bot.UserID + "/filter"
		id := note(call(http.MethodPost, path, timelineFilter(`{"limit":2}`))).get("filter_id").Str
		note(get(path+"/"+id), "room.timeline.limit")
		cut := note(syncAfter(first, "&filter="+id), words, timeline("limited"))
		note(page("dir=b&from="+cut.get(timeline("prev_batch")).Str+"&to="+first.get("next_batch").Str), bodies)
		note(syncAfter(first, inline(`{"not_senders":["`+bot.UserID+`"]}`)), words)
		note(syncAfter(first, inline(`{"types":["m.reaction"]}`)), "["+timeline("events.0")+"]")
	}),
	Entry("ten events to a sync", func() {
		first := firstSync()
		sendNumbers(11)
		note(syncAfter(first, ""), timeline("events.#.content.body"), timeline("limited"))
	}),
}

func inUnknownRoom(request func() answer) answer { return with(&room, "!none:matrix.test", request) }

var sharedRefusals = []TableEntry{
	Entry("no token", func() answer { return callWith(nil, http.MethodGet, v3+"/account/whoami", nil) }),
	Entry("an unknown token", func() answer { return callWith(bearer("wrong"), http.MethodGet, v3+"/account/whoami", nil) }),
	Entry("a token given twice", func() answer { return get(v3 + "/account/whoami?access_token=" + bot.Token) }),
	Entry("an unknown path", func() answer { return get(v3 + "/nothing") }),
	Entry("a wrong method", func() answer { return call(http.MethodDelete, v3+"/account/whoami", nil) }),
	Entry("a send to a room that the bot is not in", func() answer {
		return with(&room, closed, func() answer { return send(text("x")) })
	}),
	Entry("invalid UTF-8", func() answer { return send("{\"msgtype\":\"m.text\",\"body\":\"\xff\"}") }),
	Entry("content that is no object", func() answer { return send("[]") }),
	Entry("a float", func() answer { return send(text("x", "n", 1.5)) }),
	Entry("a huge integer", func() answer { return send(text("x", "n", 1<<53)) }),
	Entry("a redaction of another's event", func() answer { return redact(theirs("theirs")) }),
	Entry("the messages of an unknown room", func() answer { return inUnknownRoom(func() answer { return page("dir=b") }) }),
	Entry("a limit that is no number", func() answer { return page("dir=b&limit=many") }),
	Entry("an unknown event", func() answer { return stored(unknownEvent) }),
	Entry("the context of an unknown event", func() answer { return get(inRoom("/context/" + unknownEvent)) }),
	Entry("an unknown file", func() answer { return download("mxc://matrix.test/none") }),
	Entry("a filter for another user", func() answer { return call(http.MethodPost, v3+"/user/"+other.UserID+"/filter", object{}) }),
	Entry("state that a room lacks", func() answer { return get(inRoom("/state/m.room.encryption/")) }),
	Entry("account data that a user lacks", func() answer { return get(v3 + "/user/" + bot.UserID + "/account_data/m.direct") }),
	Entry("an unknown alias", func() answer { return get(v3 + "/directory/room/%23none:matrix.test") }),
}
