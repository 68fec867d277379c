package protocol_test

import (
	"bufio"
	"context"
	"io"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

var ctx = context.Background()

// The deadline only ends a spec that has failed.
var _ = BeforeSuite(func() {
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(time.Millisecond)
})

const quota = 2 << 20

var account = lifecycle.Account{ID: "a1", Connection: lifecycle.Connection{"baseUrl": "http://platform.test", "token": "t"}}

// peer is the far end of two pipes, played line by line.
type peer struct {
	// in and out are the near end.
	in  io.Reader
	out io.Writer

	reader *io.PipeReader
	writer *io.PipeWriter
	lines  *bufio.Scanner
}

func newPeer() *peer {
	in, writer := io.Pipe()
	reader, out := io.Pipe()
	DeferCleanup(writer.Close)
	DeferCleanup(reader.Close)
	return &peer{in: in, out: out, reader: reader, writer: writer, lines: bufio.NewScanner(reader)}
}

func (p *peer) says(line string) {
	GinkgoHelper()
	Expect(io.WriteString(p.writer, line+"\n")).Error().NotTo(HaveOccurred())
}

func (p *peer) answers(id, fields string) {
	GinkgoHelper()
	p.says(`{"jsonrpc":"2.0","id":` + id + `,` + fields + `}`)
}

func (p *peer) hears() string {
	GinkgoHelper()
	Expect(start(func() (bool, error) { return p.lines.Scan(), nil })()).To(BeTrue(), "the pipe closed")
	return p.lines.Text()
}

func (p *peer) exits() { _ = p.writer.Close() }

// start begins a call, and returns the way to wait for its end.
func start[Result any](call func() (Result, error)) func() (Result, error) {
	var (
		result Result
		err    error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = call()
	}()
	return func() (Result, error) {
		GinkgoHelper()
		Eventually(done).Should(BeClosed())
		return result, err
	}
}

// rawAdapter is a peer with a client on it. Its calls have the ids 1 (initialize),
// 2 (open), and 3 onwards.
type rawAdapter struct {
	*peer
	client    *protocol.Client
	remote    lifecycle.Adapter
	log       chan string
	malformed chan error
}

func connectRaw(firstLine string) (a *rawAdapter, err error) {
	a = &rawAdapter{peer: newPeer(), log: make(chan string, 10), malformed: make(chan error, 10)}
	connected := start(func() (*protocol.Client, error) {
		return protocol.Connect(ctx, a.out, a.in, protocol.Options{
			Quota:     quota,
			Log:       func(line string) { a.log <- line },
			Malformed: func(err error) { a.malformed <- err },
		})
	})
	a.hears()
	a.says(firstLine)
	a.client, err = connected()
	return a, err
}

func initialized(fields string) string {
	return `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":1` + fields + `}}`
}

func openRaw() *rawAdapter {
	GinkgoHelper()
	a, err := connectRaw(initialized(""))
	Expect(err).NotTo(HaveOccurred())
	opened := start(func() (lifecycle.Adapter, error) { return a.client.Open(ctx, account) })
	a.hears()
	a.answers("2", `"result":null`)
	a.remote, err = opened()
	Expect(err).NotTo(HaveOccurred())
	return a
}

// send returns once the adapter has read the request.
func (a *rawAdapter) send(ctx context.Context) func() ([]lifecycle.Part, error) {
	GinkgoHelper()
	sent := start(func() ([]lifecycle.Part, error) { return a.remote.Send(ctx, lifecycle.SendRequest{}) })
	a.hears()
	return sent
}

func (a *rawAdapter) sendAnswered(fields string) ([]lifecycle.Part, error) {
	GinkgoHelper()
	sent := a.send(ctx)
	a.answers("3", fields)
	return sent()
}

func partsNamed(id string) string { return `"result":{"parts":[{"platformMessageId":"` + id + `"}]}` }

func named(id string) OmegaMatcher { return ConsistOf(HaveField("PlatformMessageID", id)) }

func readAs(kind lifecycle.FailureKind, sent lifecycle.Sent) OmegaMatcher {
	return WithTransform(lifecycle.FailureOf, And(HaveField("Kind", kind), HaveField("Sent", sent)))
}

var inDoubt = readAs(lifecycle.KindUnknown, lifecycle.SentMaybe)

func malformedAt(field string) OmegaMatcher {
	return And(MatchError(lifecycle.ErrMalformed), MatchError(ContainSubstring(field)), inDoubt)
}
