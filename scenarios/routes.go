package scenarios

import (
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// route is a way into a chat.
type route struct {
	name  string
	about string
	needs []*Capability
	crashsim.Route
}

var (
	direct = &route{"direct", "a direct chat", nil, crashsim.Route{Chat: fake.Direct}}
	room   = &route{"room", "a broadcast to a room", nil, crashsim.Route{Chat: fake.Group, Relation: lifecycle.RelationBroadcast}}
	thread = &route{"thread", "a follow-up in a thread or topic", []*Capability{Threads},
		crashsim.Route{Chat: fake.Forum, InThread: true, Relation: lifecycle.RelationFollowup}}
	reply = &route{"reply", "a reply in a room", []*Capability{Reply}, crashsim.Route{Chat: fake.Group, Reply: crashsim.PlainReply}}
)

// ownChat is only for receiving, on a platform that reflects.
var ownChat = &route{"own-chat", "the owner's chat with themself, where a bot's posts come back as theirs", nil, crashsim.Route{Chat: fake.Own}}

// directReply is only for streams, on a platform that allows them nowhere else.
var directReply = &route{"direct-reply", "a reply in a direct chat", []*Capability{Reply}, crashsim.Route{Chat: fake.Direct, Reply: crashsim.PlainReply}}

var routes = []*route{
	direct,
	room,
	thread,
	reply,
	{"thread-reply", "a reply inside a thread", []*Capability{Threads, Reply},
		crashsim.Route{Chat: fake.Forum, InThread: true, Reply: crashsim.PlainReply}},
	{"quote", "a reply that quotes", []*Capability{Reply, Quote}, crashsim.Route{Chat: fake.Direct, Reply: crashsim.QuoteReply}},
	{"reply-to-deleted", "a reply to a message that is gone", []*Capability{Reply},
		crashsim.Route{Chat: fake.Group, Reply: crashsim.ReplyToDeleted}},
	{"silent", "a silent system message", []*Capability{Silent},
		crashsim.Route{Chat: fake.Direct, Silent: true, Relation: lifecycle.RelationSystem}},
	{"silent-thread-reply", "a silent reply inside a thread", []*Capability{Silent, Threads, Reply},
		crashsim.Route{Chat: fake.Forum, InThread: true, Reply: crashsim.PlainReply, Silent: true}},
}
