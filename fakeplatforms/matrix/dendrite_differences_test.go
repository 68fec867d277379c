package matrix_test

import (
	"io"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

// Each difference is a story, and the last line of its transcript on the fake and on Dendrite.
// In all of them the fake follows Synapse.
var differences = []TableEntry{
	Entry("a redaction under the transaction id of a send", func() {
		landed(redactUnder("key", landed(sendUnder("key", text("one"))), object{}))
	}, `200 "$1"`, `200 "$2"`),
	Entry("the transaction id of an event", func() {
		note(stored(landed(sendUnder("key", text("one")))), "unsigned.transaction_id")
	}, `200 "key"`, "200 null"),
	Entry("the transaction ids in a page", func() {
		landed(sendUnder("key", text("one")))
		note(page("dir=b"), "chunk.#.unsigned.transaction_id")
	}, `200 ["key"]`, "200 []"),
	Entry("bundling an edit with its original", func() {
		id := sent("one")
		landed(send(edit(id, "two")))
		note(stored(id), `unsigned.m\.relations.m\.replace.event_id`)
	}, `200 "$2"`, "200 null"),
	Entry("summing up a thread on its root", func() {
		root := sent("root")
		landed(send(inThread(root, "a")))
		note(stored(root), `unsigned.m\.relations.m\.thread.count`)
	}, "200 1", "200 null"),
	Entry("the edits of a redacted event", func() {
		id := sent("one")
		landed(send(edit(id, "two")))
		landed(redact(id))
		note(related(id), bodies)
	}, "200 []", `200 ["* two"]`),
	Entry("a redaction with no reason", func() {
		note(stored(landed(redact(sent("one")))), "content.reason")
	}, "200 null", `200 ""`),
	Entry("where a second page forward starts", func() {
		start := firstSync().get("next_batch").Str
		sendNumbers(3)
		end := note(page("dir=f&limit=2&from="+start), bodies).get("end").Str
		note(page("dir=f&limit=2&from="+end), bodies)
	}, `200 ["2"]`, `200 ["1","2"]`),
	Entry("paging forward with no token", func() { note(page("dir=f")) }, "200", "400 M_INVALID_PARAM"),

	Entry("a message with no body", func() { note(send(object{"msgtype": "m.text"})) }, "400 M_UNKNOWN", "200"),
	Entry("null mentions", func() { note(send(text("x", "m.mentions", nil))) }, "400 M_BAD_JSON", "200"),
	Entry("half a surrogate pair", func() { note(send(`{"msgtype":"m.text","body":"\ud83d"}`)) }, "500 M_UNKNOWN", "200"),
	Entry("a thread on an unknown event", func() { note(send(inThread(unknownEvent, "x"))) }, "400 M_UNKNOWN", "200"),
	Entry("a thread on another room's event", func() { note(send(inThread(sentElsewhere(), "x"))) }, "400 M_UNKNOWN", "200"),
	Entry("a thread inside a thread", func() {
		note(send(inThread(landed(send(inThread(sent("root"), "inner"))), "x")))
	}, "400 M_UNKNOWN", "200"),
	Entry("the same reaction twice", func() {
		reaction := object{"m.relates_to": object{"rel_type": "m.annotation", "event_id": sent("one"), "key": "👍"}}
		landed(call(http.MethodPut, inRoom("/send/m.reaction/"+newTxn()), reaction))
		note(call(http.MethodPut, inRoom("/send/m.reaction/"+newTxn()), reaction))
	}, "400 M_DUPLICATE_ANNOTATION", "200"),
	Entry("the relations of an unknown event", func() { note(related(unknownEvent)) }, "404 M_NOT_FOUND", "200"),
	Entry("an unknown filter id", func() { note(get(v3 + "/sync?filter=999")) }, "400 M_INVALID_PARAM", "200"),
	Entry("an upload with no length", func() {
		note(call(http.MethodPost, uploadPath, io.MultiReader(strings.NewReader("x"))))
	}, "400 M_UNKNOWN", "200"),
	Entry("a download by the old path", func() { note(downloadByOldPath(upload("image/png", "x"))) }, "404 M_NOT_FOUND", "200"),
	Entry("the default limit of an upload", func() {
		note(get("/_matrix/media/v3/config"), `m\.upload\.size`)
	}, "200 52428800", "200 10485760"),

	Entry("a send to an unknown room", func() {
		note(inUnknownRoom(func() answer { return send(text("x")) }))
	}, "403 M_FORBIDDEN", "400 M_UNSUPPORTED_ROOM_VERSION"),
	Entry("an event that is too large", func() { note(send(text(strings.Repeat("a", 65200)))) }, "413 M_TOO_LARGE", "413 M_BAD_JSON"),
	Entry("broken JSON", func() { note(send(`{"body":`)) }, "400 M_NOT_JSON", "400 M_BAD_JSON"),
	Entry("a redaction of an unknown event", func() { note(redact(unknownEvent)) }, "404 M_NOT_FOUND", "400 M_NOT_FOUND"),
	Entry("a redaction of another room's event", func() { note(redact(sentElsewhere())) }, "400 M_UNKNOWN", "400 M_NOT_FOUND"),
	Entry("a bad direction", func() { note(page("dir=up")) }, "400 M_INVALID_PARAM", "400 M_MISSING_PARAM"),
	Entry("a bad paging token", func() { note(page("dir=b&from=nonsense")) }, "400 M_UNKNOWN", "400 M_INVALID_PARAM"),
	Entry("a bad sync token", func() { note(get(v3 + "/sync?since=nonsense")) }, "400 M_UNKNOWN", "400 M_INVALID_PARAM"),
	Entry("a filter of broken JSON", func() { note(get(v3 + "/sync?filter=%7B")) }, "400 M_NOT_JSON", "400 M_UNKNOWN"),
	Entry("typing as another user", func() {
		note(call(http.MethodPut, inRoom("/typing/"+other.UserID), object{"typing": true}))
	}, "400 M_FORBIDDEN", "403 M_FORBIDDEN"),
}
