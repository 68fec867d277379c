package npm_test

import (
	"context"
	"encoding/json"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher/internal/npm"
	"github.com/conform/conform/lifecycle"
)

// published is an adapter from the registry, and the fake of its platform.
type published struct {
	process
	server *fake.Server
}

// startPublished installs into the user's own cache, so only the first run needs the registry.
func startPublished(spec string, dialect fake.Dialect) published {
	GinkgoHelper()
	needs.Program(GinkgoT(), "node")
	needs.Program(GinkgoT(), "npm")
	command, err := npm.Install(context.Background(), spec, "", runCommand)
	Expect(err).NotTo(HaveOccurred())
	server, err := fake.Listen(dialect, 0)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Close)
	return published{start(command), server}
}

// bot is an open account, in a world of its own. It sends where message says.
type bot struct {
	*fake.World
	adapter lifecycle.Adapter
	message lifecycle.Message
}

func (p published) open(config string) *bot {
	GinkgoHelper()
	world := p.server.NewWorld()
	DeferCleanup(world.Close)
	Expect(world.Plug()).To(Succeed())
	account := world.AddAccount()
	adapter, err := p.Open(context.Background(), lifecycle.Account{ID: account.Handle, Connection: account.Settings(), Config: json.RawMessage(config)})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close, context.Background())
	return &bot{world, adapter, lifecycle.Message{Target: lifecycle.Target{Kind: lifecycle.TargetGroup, ID: world.AddChat(fake.Forum)}}}
}

func (b *bot) send(payload lifecycle.Payload) ([]lifecycle.Part, error) {
	return b.adapter.Send(context.Background(), sendRequest(b.message, payload))
}

// sent is send for a payload that must land.
func (b *bot) sent(payload lifecycle.Payload) []lifecycle.Part {
	GinkgoHelper()
	parts, err := b.send(payload)
	Expect(err).NotTo(HaveOccurred())
	return parts
}

func (b *bot) enterThread() string {
	b.message.Target.Kind = lifecycle.TargetThread
	b.message.Target.ThreadID = b.Say(fake.Message{Chat: b.message.Target.ID, Text: "a thread", OpensThread: true})
	return b.message.Target.ThreadID
}

func (b *bot) last() fake.Message {
	GinkgoHelper()
	messages := b.Ledger().Messages
	Expect(messages).NotTo(BeEmpty())
	return messages[len(messages)-1]
}

func sendRequest(message lifecycle.Message, payload lifecycle.Payload) lifecycle.SendRequest {
	encoded, _ := json.Marshal(payload)
	return lifecycle.SendRequest{Message: message, Unit: lifecycle.Unit{Payload: encoded}}
}

var hello = lifecycle.Payload{Text: "hello"}

func upload(kind lifecycle.AttachmentKind, caption string) lifecycle.Payload {
	path := filepath.Join(GinkgoT().TempDir(), "chart.png")
	write(path, "\x89PNG\r\n\x1a\nbytes")
	return lifecycle.Payload{Text: caption, Attachments: []lifecycle.Attachment{{Kind: kind, Path: path, MimeType: "image/png"}}}
}

func refusal(name string) fake.Fault { return fake.Fault{Kind: fake.NativeError, Error: name} }

func failure(kind lifecycle.FailureKind, sent lifecycle.Sent) types.GomegaMatcher {
	return And(BeAssignableToTypeOf(&lifecycle.Failure{}), HaveField("Kind", kind), HaveField("Sent", sent))
}
