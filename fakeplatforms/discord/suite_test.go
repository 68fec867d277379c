package discord_test

import (
	"encoding/json"
	"net/http"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/discord"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestDiscord(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Discord")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(discord.Dialect{}) })

func encode(value any) []byte {
	GinkgoHelper()
	data, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	return data
}

func asBot(contentType string) http.Header {
	return http.Header{"Authorization": {"Bot " + world.Bot.Token}, "Content-Type": {contentType}}
}

func call(method, path string, body fields) rig.Answer {
	GinkgoHelper()
	return world.Do(method, "/api/v10/"+path, asBot("application/json"), encode(body))
}

func messages(channel string) string { return "channels/" + channel + "/messages" }

func create(channel string, body fields) rig.Answer {
	GinkgoHelper()
	return call("POST", messages(channel), body)
}

// post gives the id of a message that must be accepted.
func post(channel string, body fields) string {
	GinkgoHelper()
	answer := create(channel, body)
	Expect(answer.Status).To(Equal(http.StatusOK), answer.Body)
	return answer.Text("id")
}

func say(chat, text string) string { return world.Say(fake.Message{Chat: chat, Text: text}) }

func expectError(answer rig.Answer, status, code int) {
	GinkgoHelper()
	Expect([]int{answer.Status, int(answer.Get("code").Int())}).To(Equal([]int{status, code}), answer.Body)
}

func expectFormError(answer rig.Answer, path, reason string) {
	GinkgoHelper()
	expectError(answer, http.StatusBadRequest, 50035)
	Expect(answer.Text("errors."+path+"._errors.0.code")).To(Equal(reason), answer.Body)
}
