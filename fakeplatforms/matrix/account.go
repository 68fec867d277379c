package matrix

import (
	"encoding/json"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

var (
	done = always(object{})

	versions = always(object{
		"versions": []string{
			"r0.6.0", "r0.6.1", "v1.1", "v1.2", "v1.3", "v1.4", "v1.5", "v1.6", "v1.7", "v1.8", "v1.9", "v1.10", "v1.11",
		},
		"unstable_features": object{"org.matrix.msc3440.stable": true},
	})
	capabilities = always(object{"capabilities": object{
		"m.room_versions": object{"default": roomVersion, "available": object{roomVersion: "stable"}},
	}})
	pushRules = always(ruleSets)
	ruleSets  = object{"global": object{
		"override": []object{
			muteRule(".m.rule.suppress_notices", "event_match", "content.msgtype", "pattern", "m.notice"),
			muteRule(".m.rule.suppress_edits", "event_property_is", `content.m\.relates_to.rel_type`, "value", editRelation),
		},
		"content": []object{}, "room": []object{}, "sender": []object{}, "underride": []object{},
	}}

	noAccountData = notFound("Account data not found")
)

func muteRule(id, test, key, operand, value string) object {
	return object{
		"rule_id": id, "default": true, "enabled": true, "actions": []string{},
		"conditions": []object{{"kind": test, "key": key, operand: value}},
	}
}

// asSelf refuses a path that names another user.
func asSelf(handle handler) handler {
	return func(r request) fake.Response {
		if r.path["user"] != r.Account.UserID {
			return r.Refuse(forbidden("other-user", "Cannot act for other users"))
		}
		return handle(r)
	}
}

func whoami(r request) fake.Response {
	return ok(object{"user_id": r.Account.UserID, "device_id": r.Account.Connection["deviceId"], "is_guest": false})
}

// createFilter puts the filter in its own id, so there is nothing to store.
func createFilter(r request) fake.Response {
	return ok(object{"filter_id": urlSafe.EncodeToString(r.Body)})
}

func storedFilter(id string) (definition []byte, found bool) {
	definition, err := urlSafe.DecodeString(id)
	return definition, err == nil && json.Valid(definition)
}

func readFilter(r request) fake.Response {
	definition, found := storedFilter(r.path["filter"])
	if !found {
		return r.Refuse(notFound("No such filter"))
	}
	return fake.Response{Body: definition}
}

func directRooms(r request) fake.Response {
	if content := directContent(r); content != nil {
		return ok(content)
	}
	return r.Refuse(noAccountData)
}

// directContent is that of m.direct, or nil.
func directContent(r request) object {
	content := object{}
	for _, room := range r.Chats() {
		if room.Kind == fake.Direct {
			content[room.Human] = []string{room.ID}
		}
	}
	if len(content) == 0 {
		return nil
	}
	return content
}

// userProfile needs no token, so it knows no world: every local user has a name.
func userProfile(r request) fake.Response {
	user, field := r.path["user"], r.path["field"]
	switch {
	case !strings.HasPrefix(user, "@"):
		return r.Refuse(badParameter("Invalid user id"))
	case !strings.HasSuffix(user, ":"+serverName):
		return r.Refuse(notFound("Profile was not found"))
	case field == "" || field == "displayname":
		return ok(object{"displayname": displayName(user)})
	default:
		return done(r)
	}
}

func displayName(user string) string {
	name, _, _ := strings.Cut(user[1:], ":")
	return name
}
