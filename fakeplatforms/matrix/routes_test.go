package matrix_test

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("the API", func() {
	const whoami = v3 + "/account/whoami"

	It("takes a token from the query, under the r0 prefix too", func() {
		me := callWith(nil, http.MethodGet, "/_matrix/client/r0/account/whoami?access_token="+bot.Token, nil)
		Expect(me.get("user_id").Str).To(Equal(bot.Settings()["userId"]))
		Expect(me.get("device_id").Str).To(Equal(bot.Settings()["deviceId"]))
	})

	It("tells a missing token from an unknown one", func() {
		Expect(callWith(nil, http.MethodGet, whoami, nil)).To(beRefused(401, "M_MISSING_TOKEN", "Missing"))
		Expect(get(whoami + "?access_token=" + bot.Token)).To(beRefused(401, "M_MISSING_TOKEN", "Mixing"))
		Expect(callWith(bearer("wrong"), http.MethodGet, whoami, nil)).To(beRefused(401, "M_UNKNOWN_TOKEN", "Invalid"))
	})

	It("lists its versions without a token", func() {
		Expect(callWith(nil, http.MethodGet, "/_matrix/client/versions", nil).strings("versions")).To(ContainElement("v1.11"))
	})

	It("blames the client for a path that no homeserver has, and itself for one that it lacks", func() {
		Expect(sendUnder("a/b", text("x"))).To(beRefused(404, "M_UNRECOGNIZED", "Unrecognized"))
		Expect(call(http.MethodPut, inRoom("/send/m.room.message"), text("x"))).To(beRefused(405, "M_UNRECOGNIZED", "Unrecognized"))
		Expect(lastRequest().Gap).To(BeFalse())
		get(v3 + "/notifications")
		Expect(lastRequest()).To(And(HaveField("Gap", true), HaveField("Endpoint", "notifications")))
	})

	DescribeTable("answers the calls around a send",
		func(method, path, holds string) {
			fill := strings.NewReplacer("ROOM", room, "USER", bot.UserID).Replace
			Expect(call(method, v3+fill(path), `{"typing":true}`)).To(And(succeed(), HaveField("Body", ContainSubstring(fill(holds)))))
			Expect(lastRequest()).To(And(HaveField("Effect", fake.Other), HaveField("Applied", false)))
		},
		EntryDescription("%s %s with %s"),
		Entry(nil, "GET", "/capabilities", "m.room_versions"),
		Entry(nil, "GET", "/pushrules/", "suppress_notices"),
		Entry(nil, "GET", "/joined_rooms", "ROOM"),
		Entry(nil, "POST", "/join/ROOM", "ROOM"),
		Entry(nil, "GET", "/profile/USER", "displayname"),
		Entry(nil, "GET", "/rooms/ROOM/joined_members", "USER"),
		Entry(nil, "GET", "/rooms/ROOM/members", "USER"),
		Entry(nil, "GET", "/rooms/ROOM/state", "m.room.create"),
		Entry(nil, "GET", "/rooms/ROOM/state/m.room.power_levels/", "events_default"),
		Entry(nil, "GET", "/rooms/ROOM/state/m.room.member/USER", "join"),
		Entry(nil, "PUT", "/rooms/ROOM/typing/USER", "{}"),
		Entry(nil, "POST", "/rooms/ROOM/receipt/m.read/$event", "{}"),
	)

	It("says that a room is not encrypted", func() {
		Expect(get(inRoom("/state/m.room.encryption/"))).To(beRefused(404, "M_NOT_FOUND", "not found"))
	})

	It("lists only direct rooms in m.direct", func() {
		path := v3 + "/user/" + bot.UserID + "/account_data/m.direct"
		Expect(get(path)).To(beRefused(404, "M_NOT_FOUND", "not found"))
		direct := world.AddChat(fake.Direct)
		Expect(get(path).strings("@values.0")).To(Equal([]string{direct}))
	})

	It("gives a filter back to its owner alone", func() {
		const filter = `{"room":{"timeline":{"limit":1}}}`
		path := v3 + "/user/" + bot.UserID + "/filter"
		path += "/" + call(http.MethodPost, path, filter).get("filter_id").Str
		Expect(get(path).Body).To(MatchJSON(filter))
		bot = world.AddAccount()
		Expect(get(path)).To(beRefused(403, "M_FORBIDDEN", "other users"))
	})
})
