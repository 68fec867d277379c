package ircadapter_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/irc/ircadapter"
	"github.com/conform/conform/lifecycle"
)

func TestIRCAdapter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "IRC adapter")
}

// classicServer grants no capability, and gives the PRIVMSG lines that it is sent.
func classicServer(ctx context.Context) (lifecycle.Connection, <-chan string) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(listener.Close)
	said := make(chan string, 8)
	answers := map[string]string{"CAP": ":s CAP * NAK :message-tags\r\n", "USER": ":s 001 bot :Hi\r\n:s 422 bot :None\r\n", "PING": ":s PONG s :done\r\n"}
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if strings.Contains(lines.Text(), "PRIVMSG") {
				said <- lines.Text()
			}
			_, _ = io.WriteString(conn, answers[strings.Fields(lines.Text())[0]])
		}
	}()
	host, port, _ := net.SplitHostPort(listener.Addr().String())
	return lifecycle.Connection{"host": host, "port": port, "nick": "bot"}, said
}

var _ = Describe("the IRC adapter, on a classic server", func() {
	deliver := func(ctx context.Context, target string) ([]lifecycle.Part, <-chan string, error) {
		connection, said := classicServer(ctx)
		adapter, err := ircadapter.Channel{}.Open(ctx, lifecycle.Account{Connection: connection})
		Expect(err).NotTo(HaveOccurred())
		defer adapter.Close(ctx)
		parts, err := adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: lifecycle.Message{
			Target: lifecycle.Target{ID: target}, Payloads: []lifecycle.Payload{{Text: "one\r\nQUIT"}},
			Origin: lifecycle.GatewayFailure("code"), Relation: &lifecycle.Relation{Kind: lifecycle.RelationReply, ReplyToID: "1"},
		}})
		return parts, said, err
	}

	It("sends one line with no tags, and claims no id", func(ctx context.Context) {
		parts, said, err := deliver(ctx, "#room")
		Expect(err).NotTo(HaveOccurred())
		Expect(parts).To(Equal([]lifecycle.Part{{Kind: lifecycle.UnitText}}))
		Expect(said).To(Receive(Equal("PRIVMSG #room :one  QUIT")))
	})

	DescribeTable("refuses a target that is more than one name", func(ctx context.Context, target string) {
		_, said, err := deliver(ctx, target)
		Expect(lifecycle.FailureOf(err)).To(And(HaveField("Kind", lifecycle.KindInvalidPayload), HaveField("Sent", lifecycle.SentNo)))
		Expect(said).NotTo(Receive())
	}, Entry(nil, "a,b"), Entry(nil, "a b"), Entry(nil, "a\r\nQUIT"))
})
