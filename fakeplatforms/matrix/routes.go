package matrix

import (
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
)

// The prefixes under which Synapse serves each family of paths.
var (
	unversioned = []string{"/_matrix/client/"}
	v3          = []string{"/_matrix/client/v3/", "/_matrix/client/r0/", "/_matrix/client/unstable/", "/_matrix/client/api/v1/"}
	v1          = []string{"/_matrix/client/v1/", "/_matrix/client/unstable/"}
	media       = []string{"/_matrix/media/v3/", "/_matrix/media/r0/", "/_matrix/media/v1/"}
)

// The first route that matches wins, so the busiest leads and the gaps come last.
var routes = slices.Concat(modelled, gaps)

var modelled = []route{
	at(v3, "PUT rooms/{room}/send/{type}/{txn}").choosing(send),
	at(v3, "POST rooms/{room}/send/{type}").choosing(send),
	at(v3, "PUT rooms/{room}/redact/{event}/{txn}").choosing(redact),
	at(v3, "POST rooms/{room}/redact/{event}").choosing(redact),

	at(v3, "GET sync").to("sync", fake.Receive, sync),
	at(v3, "GET rooms/{room}/messages").to("messages", fake.Lookup, inRoom(messages)),
	at(v3, "GET rooms/{room}/event/{event}").to("event", fake.Lookup, oneEvent),
	at(v3, "GET rooms/{room}/context/{event}").to("context", fake.Lookup, inRoom(eventContext)),
	at(v1, "GET rooms/{room}/relations/{event}").to("relations", fake.Lookup, inRoom(relations)),
	at(v1, "GET rooms/{room}/relations/{event}/{relation}").to("relations", fake.Lookup, inRoom(relations)),
	at(v1, "GET rooms/{room}/relations/{event}/{relation}/{type}").to("relations", fake.Lookup, inRoom(relations)),

	at(media, "POST upload").to("upload", fake.Upload, upload),
	at(media, "GET config").to("media-config", fake.Other, mediaConfig),
	at(v1, "GET media/config").to("media-config", fake.Other, mediaConfig),
	at(v1, "GET media/download/{server}/{id}/...").to("download", fake.Other, download),
	// New media is served only by the authenticated path above.
	at(media, "GET download/{server}/{id}/...").to("download", fake.Other, never(mediaNotFound)).withoutToken(),

	at(unversioned, "GET versions").to("versions", fake.Other, versions).withoutToken(),
	at(v3, "GET account/whoami").to("whoami", fake.Other, whoami),
	at(v3, "GET capabilities").to("capabilities", fake.Other, capabilities),
	at(v3, "GET pushrules/").to("pushrules", fake.Other, pushRules),
	at(v3, "POST user/{user}/filter").to("filter", fake.Other, asSelf(withJSON(createFilter))),
	at(v3, "GET user/{user}/filter/{filter}").to("filter", fake.Other, asSelf(readFilter)),
	at(v3, "GET user/{user}/account_data/m.direct").to("account-data", fake.Other, asSelf(directRooms)),
	at(v3, "GET user/{user}/account_data/{type}").to("account-data", fake.Other, asSelf(never(noAccountData))),
	at(v3, "GET user/{user}/rooms/{room}/account_data/{type}").to("account-data", fake.Other, asSelf(never(noAccountData))),
	at(v3, "GET profile/{user}").to("profile", fake.Other, userProfile).withoutToken(),
	at(v3, "GET profile/{user}/{field}").to("profile", fake.Other, userProfile).withoutToken(),
	at(v3, "PUT presence/{user}/status").to("presence", fake.Other, asSelf(withJSON(done))),
	at(v3, "GET voip/turnServer").to("turn-server", fake.Other, done),

	at(v3, "GET joined_rooms").to("joined-rooms", fake.Other, joinedRooms),
	at(v3, "POST join/{room}").to("join", fake.Other, join),
	at(v3, "POST rooms/{room}/join").to("join", fake.Other, join),
	at(v3, "GET directory/room/{room}").to("directory", fake.Other, resolveAlias).withoutToken(),
	at(v3, "GET rooms/{room}/joined_members").to("joined-members", fake.Other, inRoom(joinedMembers)),
	at(v3, "GET rooms/{room}/members").to("members", fake.Other, inRoom(memberEvents)),
	at(v3, "GET rooms/{room}/state").to("state", fake.Other, inRoom(wholeState)),
	at(v3, "GET rooms/{room}/state/{type}").to("state", fake.Other, inRoom(oneState)),
	at(v3, "GET rooms/{room}/state/{type}/{key}").to("state", fake.Other, inRoom(oneState)),
	at(v3, "PUT rooms/{room}/typing/{user}").to("typing", fake.Other, withJSON(inRoom(typing))),
	at(v3, "POST rooms/{room}/receipt/{type}/{event}").to("receipt", fake.Other, withJSON(inRoom(receipt))),
	at(v3, "POST rooms/{room}/read_markers").to("read-markers", fake.Other, withJSON(done)),
}

// gaps are the paths that a homeserver has and the fake lacks.
var gaps = slices.Concat(
	allAt(v3,
		"GET events/...", "GET initialSync", "GET notifications", "POST search",
		"POST org.matrix.simplified_msc3575/sync",
		"POST createRoom", "POST knock/{room}", "PUT join/{room}/{txn}", "GET|POST publicRooms",
		"GET|PUT|DELETE directory/...", "POST user_directory/search", "POST users/{user}/report",
		"PUT rooms/{room}/state/...", "GET rooms/{room}/aliases", "GET rooms/{room}/initialSync",
		"POST|PUT rooms/{room}/invite/...", "POST|PUT rooms/{room}/leave/...", "POST|PUT rooms/{room}/forget/...",
		"POST|PUT rooms/{room}/kick/...", "POST|PUT rooms/{room}/ban/...", "POST|PUT rooms/{room}/unban/...",
		"PUT rooms/{room}/join/{txn}", "POST rooms/{room}/report/...", "POST rooms/{room}/upgrade",
		"PUT user/{user}/account_data/{type}", "GET|PUT|DELETE user/{user}/rooms/...", "POST user/{user}/openid/request_token",
		"PUT|DELETE profile/{user}/{field}", "GET presence/{user}/status",
		"GET|POST account/3pid/...", "POST account/password/...", "POST account/deactivate", "POST logout/...",
		"GET|PUT|DELETE devices/...", "POST delete_devices", "PUT sendToDevice/{type}/{txn}",
		"GET|POST keys/...", "GET|POST|PUT|DELETE room_keys/...",
		"GET|PUT|DELETE pushrules/{scope}/...", "GET|POST pushers/...", "GET thirdparty/...",
	),
	allAt(v1,
		"GET rooms/{room}/threads", "GET rooms/{room}/hierarchy", "GET rooms/{room}/timestamp_to_event",
		"GET room_summary/{room}", "GET mutual_rooms", "GET media/thumbnail/...", "GET media/preview_url",
		"POST login/get_token", "POST appservice/{id}/ping",
	),
	allAt(media, "POST create", "PUT upload/{server}/{id}", "GET thumbnail/...", "GET preview_url"),
	[]route{
		at(v3, "GET|POST login/...").withoutToken(),
		at(v3, "GET|POST register/...").withoutToken(),
		at(v3, "POST refresh").withoutToken(),
	},
)

func allAt(prefixes []string, lines ...string) (all []route) {
	for _, line := range lines {
		all = append(all, at(prefixes, line))
	}
	return all
}
