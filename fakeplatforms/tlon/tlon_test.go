package tlon_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/tlon"
)

func TestTlon(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Tlon")
}

type fields = rig.Fields

const channel = "/~/channel/c1"

var (
	world  *rig.Rig
	cookie string
)

func login(code string) rig.Answer {
	return world.Send("/~/login", "application/x-www-form-urlencoded", []byte("password="+code))
}

var _ = BeforeEach(func() {
	world = rig.New(tlon.Dialect{})
	cookie, _, _ = strings.Cut(login(world.Bot.Settings()["token"]).Header.Get("Set-Cookie"), ";")
})

func do(method, path string, body []byte) rig.Answer {
	return world.Do(method, path, http.Header{"Cookie": {cookie}}, body)
}

func act(action fields) {
	GinkgoHelper()
	action["id"], action["ship"] = 7, world.Bot.UserID[1:]
	Expect(do(http.MethodPut, channel, fake.Encode([]any{action})).Status).To(Equal(http.StatusNoContent))
}

func memo(inlines ...any) fields {
	return fields{"content": []any{fields{"inline": inlines}}, "author": world.Bot.UserID, "sent": 1}
}

func post(action fields) {
	act(fields{"action": "poke", "app": "channels", "mark": "channel-action-1", "json": fields{"channel": fields{"nest": world.Group, "action": fields{"post": action}}}})
}

func open() *rig.Lines { return world.Events(channel, "Cookie: "+cookie) }

func next(stream *rig.Lines) gjson.Result {
	return gjson.Parse(strings.TrimPrefix(stream.Event()[1], "data: "))
}

func dotted(id string) string {
	return strings.Join(regexp.MustCompile("...").FindAllString(id, -1), ".")
}

var _ = Describe("Eyre", func() {
	It("warns of the close that follows a cut answer with no body", func() {
		world.Intercept(func(fake.Request) fake.Fault { return fake.Fault{Kind: fake.CutBody} })
		response, err := http.PostForm(world.URL()+"/~/login", url.Values{"password": {world.Bot.Settings()["token"]}})
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		Expect(response).To(And(HaveField("StatusCode", http.StatusNoContent), HaveField("Close", true)))
	})

	It("refuses a wrong code, a wrong cookie, no actions and an unknown channel", func() {
		Expect(login("wrong").Status).To(Equal(http.StatusBadRequest))
		Expect(world.Do(http.MethodGet, "/~/name", nil, nil).Status).To(Equal(http.StatusForbidden))
		Expect(do(http.MethodPut, channel, []byte("[]")).Status).To(Equal(http.StatusBadRequest))
		Expect(do(http.MethodGet, channel, nil).Status).To(Equal(http.StatusNotFound))
	})

	It("makes no channel for a poke that a fault loses", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Portal})
		do(http.MethodPut, channel, []byte(`[{"id":1,"action":"poke","ship":"zod","app":"channels","mark":"channel-action-1","json":{"channel":{"action":{"post":{"add":{}}}}}}]`))
		Expect(do(http.MethodGet, channel, nil).Status).To(Equal(http.StatusNotFound))
	})

	It("replays what is unacknowledged, and nothing from before the subscription", func() {
		world.Say(fake.Message{Chat: world.Direct, Text: "too early"})
		act(fields{"action": "subscribe", "app": "chat", "path": "/v3"})
		first, second := world.Say(fake.Message{Chat: world.Direct, Text: "one"}), world.Say(fake.Message{Chat: world.Direct, Text: "two"})
		stream := open()
		Expect(next(stream).Raw).To(MatchJSON(`{"id":7,"response":"subscribe","ok":"ok"}`))
		Expect(next(stream).Get("json.id").Str).To(Equal(first))
		act(fields{"action": "ack", "event-id": 1})
		Expect(open().Event()).To(HaveExactElements("id: 2", ContainSubstring(second)))
	})

	It("records a scry that the fake lacks as a gap", func() {
		do(http.MethodGet, "/~/scry/activity/v4/all.json", nil)
		Expect(world.LastRequest()).To(HaveField("Gap", true))
	})
})

var _ = Describe("a poke", func() {
	It("stores a direct message once under its id, and a post each time", func() {
		for range 2 {
			act(fields{"action": "poke", "app": "chat", "mark": "chat-dm-action", "json": fields{
				"ship": world.Direct, "diff": fields{"id": world.Bot.UserID + "/170.141", "delta": fields{"add": fields{"memo": memo("direct")}}},
			}})
			post(fields{"add": memo("post")})
		}
		Expect(world.Ledger().Messages).To(HaveExactElements(HaveField("ID", world.Bot.UserID+"/170.141"), HaveField("Text", "post"), HaveField("Text", "post")))
	})

	It("shows a story as a tree, with no markup in its strings", func() {
		post(fields{"add": memo("*a* ", fields{"bold": []any{"b"}}, fields{"break": nil}, fields{"link": fields{"href": "https://example.com", "content": "c"}})})
		Expect(world.LastMessage()).To(And(HaveField("Text", "*a* b\nc"), HaveField("Links", ConsistOf("https://example.com")), HaveField("Forms", fake.FormMarkup)))
	})

	DescribeTable("fails on the stream alone", func(action func(root string) fields) {
		post(action(world.Say(fake.Message{Chat: world.Group, Text: "root"})))
		Expect(next(open()).Get("err").Str).NotTo(BeEmpty())
		Expect(world.Ledger().Messages).To(HaveLen(1))
	},
		Entry("for an id without its dots", func(root string) fields {
			return fields{"reply": fields{"id": root, "action": fields{"add": memo("hi")}}}
		}),
		Entry("for an unknown inline", func(string) fields { return fields{"add": memo(fields{"blink": "hi"})} }),
		Entry("over the size limit", func(string) fields { return fields{"add": memo(strings.Repeat("a", 256_001))} }),
	)

	It("succeeds and posts nothing when a reply's parent is gone", func() {
		root := world.Say(fake.Message{Chat: world.Group, Text: "root", Deleted: true})
		post(fields{"reply": fields{"id": dotted(root), "action": fields{"add": memo("hi")}}})
		Expect(next(open()).Get("ok").Str).To(Equal("ok"))
		Expect(world.LastRequest()).To(HaveField("Applied", false))
	})

	It("edits and deletes a post, which history pages by its id", func() {
		post(fields{"add": memo("one")})
		id := world.LastMessage().ID
		post(fields{"edit": fields{"id": dotted(id), "essay": memo("two")}})
		posts := "/~/scry/channels/v4/" + world.Group + "/posts/"
		later := world.Say(fake.Message{Chat: world.Group, Text: "later"})
		Expect(do(http.MethodGet, posts+"newest/1/outline.json", nil).Text("older")).To(Equal(later))
		Expect(do(http.MethodGet, posts+"older/"+dotted(later)+"/9/outline.json", nil).Get("posts." + id + ".[revision,essay.content.0.inline.0]").Raw).
			To(MatchJSON(`["1","two"]`))
		post(fields{"del": dotted(id)})
		Expect(do(http.MethodGet, posts+"newest/9/outline.json", nil).Text("total")).To(Equal("1"))
	})
})
