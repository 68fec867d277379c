package mattermost_test

import (
	"net/http"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/mattermost"
)

func TestMattermost(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Mattermost")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(mattermost.Dialect{}) })

func asBot() http.Header {
	return http.Header{"Authorization": {"Bearer " + world.Bot.Token}, "Content-Type": {"application/json"}}
}

func call(method, path string, body any) rig.Answer {
	GinkgoHelper()
	return world.Do(method, "/api/v4/"+path, asBot(), fake.Encode(body))
}

func create(post fields) rig.Answer {
	GinkgoHelper()
	post["channel_id"] = world.Group
	return call("POST", "posts", post)
}

func say(text string) string { return world.Say(fake.Message{Chat: world.Group, Text: text}) }

func expectError(answer rig.Answer, status int, id string) {
	GinkgoHelper()
	Expect([]any{answer.Status, answer.Text("id")}).To(Equal([]any{status, id}), answer.Body)
}
