package zalopersonal

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestZaloPersonal(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Zalo Personal")
}

var world *rig.Rig

var _ = BeforeEach(func() { world = rig.New(Dialect{}) })

func withCookie() http.Header { return http.Header{"Cookie": {"zpw_sek=" + world.Bot.Token}} }

func send(k key, path string, fields rig.Fields) rig.Answer {
	fields["clientId"] = 17
	return world.Do(http.MethodPost, path, withCookie(), []byte(url.Values{"params": {k.seal(fake.Encode(fields))}}.Encode()))
}

func session() key { return sessionKey(world.Bot.Token) }

var _ = It("answers a login under the key that zca-js makes for it", func() {
	// zca-js 2.1.2 gave these.
	query := url.Values{"zcid": {"7046D2233A8CDEB38DFDA2CDAE0C6DC5"}, "zcid_ext": {"e63c5a"}, "params": {"5AbWEUtHf3bvofk1lONjsw=="}}
	login := key([]byte("FF2DD16474D238DB8FAC5DCED2DD3ECA"))

	answer := world.Do(http.MethodGet, "/api/login/getLoginInfo?"+query.Encode(), withCookie(), nil)
	info, want := gjson.GetBytes(login.open(answer.Text("data")), "data"), session()
	Expect(info.Get("uid").Str).To(Equal(world.Bot.UserID))
	Expect(info.Get("zpw_enk").Str).To(Equal(base64.StdEncoding.EncodeToString(want[:])))
})

var _ = Describe("a send", func() {
	It("gets its id in a sealed answer", func() {
		answer := send(session(), "/api/message/sms", rig.Fields{"toid": world.Direct, "message": "hi"})
		Expect(gjson.GetBytes(session().open(answer.Text("data")), "data.msgId").Raw).To(Equal(world.LastMessage().ID))
	})

	It("is refused inside a 200, under another key or to a group as to a person", func() {
		Expect([]rig.Answer{
			send(key{}, "/api/message/sms", rig.Fields{"toid": world.Direct, "message": "hi"}),
			send(session(), "/api/message/sms", rig.Fields{"toid": world.Group, "message": "hi"}),
		}).To(HaveEach(And(HaveField("Status", http.StatusOK), HaveField("Body", ContainSubstring(`"error_code":114`)))))
	})

	It("notifies a group by a mention of -1", func() {
		send(session(), "/api/group/mention", rig.Fields{"grid": world.Group, "message": "@All", "mentionInfo": `[{"uid":"-1"}]`})
		Expect(world.LastMessage().MassMention).To(BeTrue())
	})
})

var _ = Describe("the socket", func() {
	next := func(ctx context.Context, conn *websocket.Conn, head ...byte) gjson.Result {
		GinkgoHelper()
		_, frame, err := conn.Read(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(frame[:4]).To(Equal(head))
		return gjson.Parse(gjson.GetBytes(frame[4:], "data").Str)
	}
	dial := func(ctx context.Context) *websocket.Conn {
		GinkgoHelper()
		conn, _, err := websocket.Dial(ctx, world.URL()+"/", &websocket.DialOptions{HTTPHeader: withCookie()})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.CloseNow() })
		next(ctx, conn, 1, 1, 0, 1)
		return conn
	}

	It("replays nothing, and calls the account 0", func(ctx context.Context) {
		world.Say(fake.Message{Chat: world.Direct, Text: "missed"})
		conn := dial(ctx)
		world.Say(fake.Message{Chat: world.Direct, Text: "ping"})
		Expect(next(ctx, conn, 1, 0xf5, 1, 0).Get("data.msgs.0").Value()).To(And(HaveKeyWithValue("content", "ping"), HaveKeyWithValue("idTo", "0")))
		send(session(), "/api/group/sendmsg", rig.Fields{"grid": world.Group, "message": "hi"})
		Expect(next(ctx, conn, 1, 0x09, 2, 0).Get("data.groupMsgs.0").Value()).To(And(HaveKeyWithValue("uidFrom", "0"), HaveKeyWithValue("cliMsgId", "17")))
	})

	It("is closed by a second one", func(ctx context.Context) {
		first := dial(ctx)
		dial(ctx)
		_, _, err := first.Read(ctx)
		Expect(websocket.CloseStatus(err)).To(BeEquivalentTo(3000))
	})
})
