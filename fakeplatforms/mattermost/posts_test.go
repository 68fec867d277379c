package mattermost_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

const noPermission = "api.context.permissions.app_error"

var _ = Describe("a post", func() {
	It("shows its Markdown, and is marked as a bot's", func() {
		answer := create(fields{"message": "**hi**", "props": fields{"mine": 1, "silent_notification": true}})
		Expect(answer.Status).To(Equal(201))
		Expect(answer.Text("id")).To(MatchRegexp(`^[a-z0-9]{26}$`))
		Expect(answer.Text("props")).To(MatchJSON(`{"mine": 1, "from_bot": "true"}`))
		Expect(world.LastMessage()).To(And(HaveField("Text", "hi"), HaveField("Forms", fake.FormMarkup), HaveField("Silent", false)))
	})

	It("is made once for a pending_post_id, for 30 seconds", func() {
		first := create(fields{"message": "one", "pending_post_id": "k"}).Text("id")
		Expect(create(fields{"message": "two", "pending_post_id": "k"}).Text("id")).To(Equal(first))
		Expect(call("GET", "posts/"+first, nil).Text("pending_post_id")).To(BeEmpty())
		world.Skip(30 * time.Second)
		Expect(create(fields{"message": "one", "pending_post_id": "k"}).Text("id")).NotTo(Equal(first))
	})

	It("takes only a root as root_id", func() {
		reply := create(fields{"message": "a", "root_id": say("root")}).Text("id")
		expectError(create(fields{"message": "b", "root_id": reply}), 400, "api.post.create_post.root_id.app_error")
	})

	It("holds 16,383 code points", func() {
		Expect(create(fields{"message": strings.Repeat("📦", 16383)}).Status).To(Equal(201))
		expectError(create(fields{"message": strings.Repeat("a", 16384)}), 400, "model.post.is_valid.message_length.app_error")
	})

	DescribeTable("notifies the room", func(message string, notifies bool) {
		create(fields{"message": message})
		Expect(world.LastMessage().MassMention).To(Equal(notifies))
	}, Entry(nil, "hi @Channel.", true), Entry(nil, `\@here`, true), Entry(nil, "`@all`", false), Entry(nil, "me@here @allison", false))

	It("keeps its props through an edit that names none, and loses them to any others", func() {
		id := create(fields{"message": "a", "props": fields{"mine": 1}}).Text("id")
		Expect(call("PUT", "posts/"+id, fields{"id": id, "message": "b"}).Text("props.mine")).To(Equal("1"))
		patched := call("PUT", "posts/"+id+"/patch", fields{"props": fields{}})
		Expect([]string{patched.Text("message"), patched.Text("props.mine")}).To(Equal([]string{"b", ""}))
	})

	It("is forbidden to edit or delete once it is gone, though a read says not found", func() {
		path := "posts/" + create(fields{"message": "a"}).Text("id")
		Expect(call("DELETE", path, nil).Text("status")).To(Equal("OK"))
		expectError(call("DELETE", path, nil), 403, noPermission)
		expectError(call("PUT", path+"/patch", fields{"message": "b"}), 403, noPermission)
		expectError(call("GET", path, nil), 404, "app.post.get.app_error")
	})

	It("goes out without a file that another post has", func() {
		file := world.Multipart("/api/v4/files", fields{"channel_id": world.Group, "files": []byte("data")}).Text("file_infos.0.id")
		Expect(call("GET", "files/"+file, nil).Body).To(Equal("data"))
		for _, count := range []int{1, 0} {
			Expect(create(fields{"file_ids": []string{file}}).Status).To(Equal(201))
			Expect(world.LastMessage().Files).To(HaveLen(count))
		}
	})

	It("shows an attachment as a card", func() {
		create(fields{"message": "a", "props": fields{"attachments": []fields{{"text": "*b*", "actions": []fields{{"name": "Yes"}}}}}})
		Expect(strings.Fields(world.LastMessage().Text)).To(Equal([]string{"a", "b", "Yes"}))
		Expect(world.LastMessage().Tag).To(BeEmpty())
	})

	It("meets a rate limit in plain text", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: 2 * time.Second})
		answer := create(fields{"message": "a"})
		Expect([]any{answer.Status, answer.Body, answer.Header.Get("Retry-After")}).To(Equal([]any{429, "limit exceeded\n", "2"}))
	})
})

var _ = Describe("history", func() {
	DescribeTable("pages, newest first", func(query string, want ...int) {
		var ids, wanted []any
		for range 5 {
			ids = append(ids, say("a"))
		}
		for _, i := range want {
			wanted = append(wanted, ids[i])
		}
		page := call("GET", "channels/"+world.Group+"/posts?per_page=2&"+strings.ReplaceAll(query, "THIRD", fmt.Sprint(ids[2])), nil)
		Expect(page.Get("order").Value()).To(Equal(wanted))
	}, Entry(nil, "", 4, 3), Entry(nil, "page=2", 0), Entry(nil, "before=THIRD", 1, 0), Entry(nil, "after=THIRD", 4, 3))

	It("has deleted posts only for since", func() {
		id := say("a")
		world.Remove(world.Group, id)
		Expect(call("GET", "channels/"+world.Group+"/posts", nil).Text("order")).To(Equal("[]"))
		Expect(call("GET", "channels/"+world.Group+"/posts?since=1", nil).Get("posts." + id + ".delete_at").Int()).To(BeNumerically(">", 0))
	})
})

var _ = It("records a call to the rest of the API as a gap", func() {
	call("POST", "reactions", fields{})
	Expect(world.LastRequest()).To(And(HaveField("Gap", true), HaveField("Endpoint", "POST /api/v4/reactions")))
})
