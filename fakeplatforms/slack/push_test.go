package slack_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("the Events API", func() {
	type push struct{ Signature, Retry, EventID string }
	var pushes chan push
	next := func() (got push) {
		GinkgoHelper()
		Eventually(pushes, 30*time.Second).Should(Receive(&got))
		return got
	}
	BeforeEach(func() {
		taken, secret := make(chan push, 8), world.Bot.Settings()["signingSecret"]
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			mac := hmac.New(sha256.New, []byte(secret))
			mac.Write([]byte("v0:" + r.Header.Get("X-Slack-Request-Timestamp") + ":" + string(body)))
			signature := r.Header.Get("X-Slack-Signature")
			if signature == "v0="+hex.EncodeToString(mac.Sum(nil)) {
				signature = "valid"
			}
			taken <- push{signature, r.Header.Get("X-Slack-Retry-Num") + r.Header.Get("X-Slack-Retry-Reason"), gjson.GetBytes(body, "event_id").Str}
			w.WriteHeader(http.StatusInternalServerError)
		}))
		DeferCleanup(server.Close)
		pushes = taken
		Expect(world.Bot.Reach(server.URL)).To(Succeed())
	})

	It("signs an event, and retries it at once, after a minute and after five", func() {
		world.Say(fake.Message{Chat: world.Group, Text: "a"})
		first := next()
		Expect(first).To(And(HaveField("Signature", "valid"), HaveField("Retry", "")))
		Expect(next()).To(Equal(push{"valid", "1http_error", first.EventID}))
		Eventually(world.Ledger).Should(HaveField("Handovers", HaveLen(4)))
		world.Skip(time.Minute)
		Expect(next().Retry).To(Equal("2http_error"))
		Eventually(world.Ledger).Should(HaveField("Handovers", HaveLen(6)))
		world.Skip(5 * time.Minute)
		Expect(next().Retry).To(Equal("3http_error"))
		Eventually(world.Bot.OwesAck).Should(BeFalse())
	})

	It("forges events with a wrong signature or none, each with its own id", func() {
		world.Bot.Forge(fake.Message{Chat: world.Group}, fake.WrongProof)
		wrong := next()
		Expect(wrong.Signature).To(MatchRegexp(`^v0=[0-9a-f]{64}$`))
		world.Bot.Forge(fake.Message{Chat: world.Group}, fake.NoProof)
		Expect(next()).To(And(HaveField("Signature", ""), HaveField("EventID", And(HavePrefix("Ev"), Not(Equal(wrong.EventID))))))
	})
})
