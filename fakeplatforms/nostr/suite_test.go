package nostr

import (
	"context"
	"encoding/hex"
	"testing"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestNostr(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Nostr")
}

var (
	world *rig.Rig
	bot   client
)

var _ = BeforeEach(func() {
	world = rig.New(Dialect{})
	bot = dial(world.Bot.Settings()["relayUrl"])
})

type client struct{ *websocket.Conn }

func dial(url string) client {
	conn, _, err := websocket.Dial(context.Background(), url, nil) //nolint:bodyclose // Dial closes it.
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = conn.CloseNow() })
	return client{conn}
}

func (c client) send(words ...any) {
	Expect(c.Write(context.Background(), websocket.MessageText, frame(words...))).To(Succeed())
}

func (c client) next() gjson.Result {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	_, answer, err := c.Read(ctx)
	Expect(err).NotTo(HaveOccurred())
	return gjson.ParseBytes(answer)
}

func (c client) ask(words ...any) gjson.Result {
	c.send(words...)
	return c.next()
}

// message is the bot's to the human, signed after the changes.
func message(text string, changes ...func(*event)) *event {
	e := &event{
		PubKey: world.Bot.UserID, CreatedAt: time.Now().Unix(), Kind: directMessage, Tags: [][]string{{"p", world.Direct}},
		Content: encrypt(text, sharedKey(world.Bot, world.Direct), digest(text)), signer: keyFrom(world.Bot.Secret),
	}
	for _, change := range changes {
		change(e)
	}
	e.ID = hex.EncodeToString(e.hash())
	return e.signed()
}

func say(text string) string { return world.Say(fake.Message{Chat: world.Direct, Text: text}) }
