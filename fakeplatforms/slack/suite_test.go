package slack_test

import (
	"maps"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/slack"
)

func TestSlack(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Slack")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(slack.Dialect{}) })

// call is about the group, unless it names another channel.
func call(method string, given fields) rig.Answer {
	GinkgoHelper()
	all := fields{"channel": world.Group}
	maps.Copy(all, given)
	return world.JSON("/api/"+method, all)
}

// post gives the ts of a message that must be accepted.
func post(given fields) string {
	GinkgoHelper()
	answer := call("chat.postMessage", given)
	Expect(answer.Text("ok")).To(Equal("true"), answer.Body)
	return answer.Text("ts")
}

func expectError(answer rig.Answer, code string) {
	GinkgoHelper()
	Expect(answer.Get("[ok,error]").Raw).To(Equal(`[false,"` + code + `"]`))
	Expect(answer.Status).To(Equal(200))
}
