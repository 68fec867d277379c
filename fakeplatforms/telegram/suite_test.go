package telegram_test

import (
	"maps"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/telegram"
)

func TestTelegram(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	RunSpecs(t, "Telegram")
}

type fields = rig.Fields

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(telegram.Dialect{}) })

func path(method string) string { return "/bot" + world.Bot.Token + "/" + method }

// call is about the forum, unless it names another chat.
func call(method string, given fields) rig.Answer {
	GinkgoHelper()
	all := fields{"chat_id": world.Forum}
	maps.Copy(all, given)
	return world.JSON(path(method), all)
}

func expectBadRequest(answer rig.Answer, description string) {
	GinkgoHelper()
	Expect(answer.Text("description")).To(HavePrefix("Bad Request: " + description))
	Expect(answer.Status).To(Equal(400))
}
