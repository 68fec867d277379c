package twitch_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/twitch"
)

func TestTwitch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Twitch")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(twitch.Dialect{}) })

var _ = Describe("chat", func() {
	connect := func() *rig.Lines {
		client := rig.Dial(world.Bot.Settings())
		client.Write("CAP REQ :twitch.tv/tags twitch.tv/commands", "PASS oauth:"+world.Bot.Token, "NICK any", "JOIN #"+world.Group)
		Eventually(client.Next).WithPolling(0).Should(ContainSubstring(" ROOMSTATE #" + world.Group))
		return client
	}
	say := func(text string) string { return "PRIVMSG #" + world.Group + " :" + text }

	It("hangs up on a token without its prefix", func() {
		client := rig.Dial(world.Bot.Settings())
		client.Write("PASS "+world.Bot.Token, "NICK any")
		Expect(client.Next()).To(Equal(":tmi.twitch.tv NOTICE * :Login authentication failed"))
		Expect(client.Try()).Error().To(HaveOccurred())
	})

	It("gives the sender the id in a USERSTATE, and the message only to its other connections", func() {
		sender, other := connect(), connect()
		sender.Write(say("hi"), "PING :a")
		Expect(sender.Next()).To(And(HaveSuffix("USERSTATE #"+world.Group), ContainSubstring(";id="+world.LastMessage().ID+";")))
		Expect(sender.Next()).To(Equal(":tmi.twitch.tv PONG tmi.twitch.tv :a"))
		Expect(other.Next()).To(And(HaveSuffix(say("hi")), ContainSubstring("user-id="+world.Bot.UserID)))
	})

	It("cuts at 500 characters and merges spaces, with no error", func() {
		client := connect()
		client.Write(say("a  b" + strings.Repeat("é", 600)))
		Expect(client.Next()).To(ContainSubstring("USERSTATE"))
		Expect(world.LastMessage().Text).To(Equal("a b" + strings.Repeat("é", 496)))
	})

	It("answers a rate limit with a NOTICE that names neither the message nor the wait", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.Throttle, Wait: time.Hour})
		client := connect()
		client.Write(say("hi"))
		Expect(client.Next()).To(HavePrefix("@msg-id=msg_ratelimit :tmi.twitch.tv NOTICE #" + world.Group + " :Your message was not sent"))
		Expect(world.Ledger().Messages).To(BeEmpty())
	})

	It("words a reply with its parent, whom it mentions", func() {
		parent := world.Say(fake.Message{Chat: world.Group, Text: "a; b"})
		client := connect()
		world.Say(fake.Message{Chat: world.Group, Text: "c", ReplyTo: parent})
		Expect(client.Next()).To(And(ContainSubstring(`reply-parent-msg-body=a\:\sb;reply-parent-msg-id=`+parent), HaveSuffix(say("@user"+world.Bot.Human()+" c"))))
	})

	It("takes several lines in one frame of a WebSocket, each as a call", func(ctx context.Context) {
		conn, _, err := websocket.Dial(ctx, world.URL(), nil)
		Expect(err).NotTo(HaveOccurred())
		defer func() { _ = conn.CloseNow() }()
		world.Arm(fake.Post, fake.Fault{}, fake.Fault{Kind: fake.ResetBefore})
		frame := strings.Join([]string{"PASS oauth:" + world.Bot.Token, "NICK any", say("a"), say("b"), say("c")}, "\r\n")
		Expect(conn.Write(ctx, websocket.MessageText, []byte(frame))).To(Succeed())
		_, first, err := conn.Read(ctx)
		Expect(string(first)).To(HaveSuffix(":Welcome, GLHF!\r\n"))
		for err == nil {
			_, _, err = conn.Read(ctx)
		}
		Expect(world.Ledger().Messages).To(HaveExactElements(And(HaveField("Text", "a"), HaveField("IDWithheld", true))))
	})
})

var _ = Describe("Helix", func() {
	ask := func(method, path string, body any) (status int, answer rig.Answer) {
		answer = world.Do(method, path, http.Header{
			"Authorization": {"Bearer " + world.Bot.Token}, "Client-Id": {world.Bot.Connection["clientId"]}, "Content-Type": {"application/json"},
		}, fake.Encode(body))
		return answer.Status, answer
	}
	send := func(text string) (int, rig.Answer) {
		_, room := ask(http.MethodGet, "/helix/users?login="+world.Group, nil)
		return ask(http.MethodPost, "/helix/chat/messages", rig.Fields{"broadcaster_id": room.Text("data.0.id"), "sender_id": world.Bot.UserID, "message": text})
	}

	It("posts to a room by its id, and refuses a long text where IRC would cut it", func() {
		_, answer := send("hi")
		Expect(answer.Text("data.0.message_id")).To(Equal(world.LastMessage().ID))
		status, _ := send(strings.Repeat("a", 501))
		Expect(status).To(Equal(http.StatusUnprocessableEntity))
	})

	It("answers a message that it drops with a 200", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.NativeError, Error: "banned"})
		status, answer := send("hi")
		Expect(status).To(Equal(http.StatusOK))
		Expect(answer.Text("data.0.[is_sent,drop_reason.code]")).To(Equal(`[false,"msg_banned"]`))
	})

	It("wants the token's client id, which the token service tells", func() {
		Expect(world.Send("/helix/chat/messages", "application/json", nil).Status).To(Equal(http.StatusUnauthorized))
		_, answer := ask(http.MethodGet, "/oauth2/validate", nil)
		Expect(answer.Text("client_id")).To(Equal(world.Bot.Settings()["clientId"]))
	})
})
