package matrix

import (
	"net/http"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

// roomCreatedAt is the time of every state event, in ms: before any message.
const roomCreatedAt = 1_700_000_000_000

func joinedRooms(r request) fake.Response {
	ids := []string{}
	for _, room := range r.Chats() {
		ids = append(ids, room.ID)
	}
	return ok(object{"joined_rooms": ids})
}

// join changes nothing, since a bot is in every room of its world.
func join(r request) fake.Response {
	id := r.path["room"]
	switch {
	case r.Chat(id) != nil:
		return ok(object{"room_id": id})
	case strings.HasPrefix(id, "#"):
		return resolveAlias(r)
	case strings.HasPrefix(id, "!"):
		return r.Refuse(refusal("unknown-room", fake.NotFound, http.StatusNotFound, "M_UNKNOWN",
			"Can't join remote room because no servers that are in the room have been provided."))
	default:
		return r.Refuse(invalid(id + " was not legal room ID or room alias"))
	}
}

// resolveAlias finds nothing, since no room has an alias.
func resolveAlias(r request) fake.Response {
	return r.Refuse(notFound("Room alias " + r.path["room"] + " not found"))
}

func members(r request, room *fake.Chat) []string { return append([]string{room.Human}, r.Bots()...) }

func joinedMembers(r request, room *fake.Chat) fake.Response {
	joined := object{}
	for _, user := range members(r, room) {
		joined[user] = object{"display_name": displayName(user), "avatar_url": nil}
	}
	return ok(object{"joined": joined})
}

// roomState is that of a private, unencrypted room that its human made.
func roomState(r request, room *fake.Chat) (state []object) {
	add := func(kind, key, sender string, content object) {
		state = append(state, object{
			"type": kind, "state_key": key, "sender": sender, "content": content, "room_id": room.ID,
			"event_id": eventID(room, kind+key), "origin_server_ts": roomCreatedAt, "unsigned": object{},
		})
	}
	owner := room.Human
	add("m.room.create", "", owner, object{"room_version": roomVersion})
	add("m.room.join_rules", "", owner, object{"join_rule": "invite"})
	add("m.room.history_visibility", "", owner, object{"history_visibility": "shared"})
	add("m.room.power_levels", "", owner, object{
		"users": object{owner: 100}, "users_default": 0, "events": object{}, "events_default": 0,
		"state_default": 50, "redact": 50, "ban": 50, "kick": 50, "invite": 0, "notifications": object{"room": 0},
	})
	if room.Kind != fake.Direct {
		add("m.room.name", "", owner, object{"name": "Test " + string(room.Kind)})
	}
	for _, user := range members(r, room) {
		add(memberType, user, user, object{"membership": "join", "displayname": displayName(user)})
	}
	return state
}

func wholeState(r request, room *fake.Chat) fake.Response { return ok(roomState(r, room)) }

func oneState(r request, room *fake.Chat) fake.Response {
	for _, state := range roomState(r, room) {
		if state["type"] != r.path["type"] || state["state_key"] != r.path["key"] {
			continue
		}
		if r.HTTP.URL.Query().Get("format") == "event" {
			return ok(state)
		}
		return ok(state["content"])
	}
	return r.Refuse(eventNotFound)
}

func memberEvents(r request, room *fake.Chat) fake.Response {
	query := r.HTTP.URL.Query()
	wantsJoined := query.Get("not_membership") != "join" && (!query.Has("membership") || query.Get("membership") == "join")
	return ok(object{"chunk": slices.DeleteFunc(roomState(r, room), func(state object) bool {
		return state["type"] != memberType || !wantsJoined
	})})
}

func typing(r request, _ *fake.Chat) fake.Response {
	if r.path["user"] != r.Account.UserID {
		return r.Refuse(refusal("other-user", fake.Permission, http.StatusBadRequest, "M_FORBIDDEN", "Cannot set another user's typing state"))
	}
	return done(r)
}

func receipt(r request, _ *fake.Chat) fake.Response {
	types := []string{"m.read", "m.read.private", "m.fully_read"}
	switch {
	case !strings.HasPrefix(r.path["event"], "$"):
		return r.Refuse(invalid("A valid room ID and event ID must be specified"))
	case !slices.Contains(types, r.path["type"]):
		return r.Refuse(invalid("Receipt type must be " + strings.Join(types, ", ")))
	default:
		return done(r)
	}
}
