package npm_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// patientGateway holds the event "wait" until its call is cancelled, and refuses the message "refused".
type patientGateway struct{ waiting, cancelled chan struct{} }

func (g patientGateway) Inbound(ctx context.Context, event lifecycle.Event) (lifecycle.Outcome, error) {
	if event.Message.Payloads[0].Text == "wait" {
		close(g.waiting)
		<-ctx.Done()
		close(g.cancelled)
	}
	return lifecycle.Duplicate, ctx.Err()
}

func (patientGateway) Submit(_ context.Context, message lifecycle.Message) (lifecycle.Receipt, error) {
	if message.ID == "refused" {
		return lifecycle.Receipt{}, &lifecycle.Failure{Kind: lifecycle.KindPermission, Sent: lifecycle.SentNo}
	}
	return lifecycle.Receipt{Parts: []lifecycle.Part{{PlatformMessageID: "for " + message.ID}}}, nil
}

var _ = Describe("the protocol's package, packed and installed", Ordered, ContinueOnFailure, func() {
	var (
		project  string
		stderr   *gbytes.Buffer
		breaches = make(chan error, 1)
		adapter  lifecycle.Adapter
		gateway  = patientGateway{make(chan struct{}), make(chan struct{})}
		message  = lifecycle.Message{ID: "m1", Target: lifecycle.Target{Kind: lifecycle.TargetDirect, ID: "77"}}
	)
	BeforeAll(func(ctx context.Context) {
		tools, err := filepath.Abs("../../../node_modules")
		Expect(err).NotTo(HaveOccurred())
		needs.Program(GinkgoT(), "npm")
		// npm ci installs it.
		needs.Program(GinkgoT(), filepath.Join(tools, ".bin", "tsc"))

		top := GinkgoT().TempDir()
		project = filepath.Join(top, "project")
		Expect(os.Symlink(tools, filepath.Join(top, "node_modules"))).To(Succeed())
		Expect(os.CopyFS(filepath.Join(top, "source"), os.DirFS("js/protocol"))).To(Succeed())
		source, err := os.ReadFile("testdata/prepared.mjs")
		Expect(err).NotTo(HaveOccurred())
		write(filepath.Join(project, "adapter.mjs"), string(source))
		write(filepath.Join(project, "package.json"), "{}")
		Expect(runCommand(ctx, project, "npm", "pack", "../source")).To(Succeed())
		Expect(runCommand(ctx, project, "npm", "install", "--offline", "--no-audit", "./conform-adapter-0.1.0.tgz")).To(Succeed())

		cmd := exec.Command("node", filepath.Join(project, "adapter.mjs"))
		stderr = gbytes.NewBuffer()
		cmd.Stderr = stderr
		stdin, err := cmd.StdinPipe()
		Expect(err).NotTo(HaveOccurred())
		stdout, err := cmd.StdoutPipe()
		Expect(err).NotTo(HaveOccurred())
		Expect(cmd.Start()).To(Succeed())
		DeferCleanup(func() { Expect(errors.Join(stdin.Close(), cmd.Wait())).To(Succeed()) })
		client, err := protocol.Connect(context.Background(), stdin, stdout, protocol.Options{Malformed: func(err error) { breaches <- err }})
		Expect(err).NotTo(HaveOccurred())
		adapter, err = client.Open(context.Background(), lifecycle.Account{ID: "a", Receive: true, Gateway: gateway})
		Expect(err).NotTo(HaveOccurred())
	})
	send := func(ctx context.Context, text string) ([]lifecycle.Part, error) {
		return adapter.Send(ctx, sendRequest(message, lifecycle.Payload{Text: text}))
	}
	named := func(id string) OmegaMatcher { return ConsistOf(HaveField("PlatformMessageID", id)) }

	It("gives an author its types", func(ctx context.Context) {
		Expect(runCommand(ctx, project, "../node_modules/.bin/tsc", "--allowJs", "--checkJs", "--noEmit", "--strict", "--module", "nodenext", "adapter.mjs")).To(Succeed())
	})

	It("moves what the adapter prints to stderr", func() {
		Eventually(stderr).Should(gbytes.Say("opened"))
	})

	It("reports a failure with its data, and a missing method as such", func(ctx context.Context) {
		Expect(send(ctx, "refuse")).Error().To(And(failure(lifecycle.KindRateLimit, lifecycle.SentNo), HaveField("RetryAfterMs", int64(5))))
		Expect(adapter.Render(ctx, lifecycle.RenderRequest{})).Error().To(MatchError(errors.ErrUnsupported))
	})

	It("calls inbound, and tells of a call that is turned away", func(ctx context.Context) {
		Expect(send(ctx, "line\u2028break")).To(named("duplicate"))
		Expect(send(ctx, "misspeak")).To(named("-32602"))
		Expect(breaches).To(Receive(MatchError(ContainSubstring("class"))))
	})

	It("calls submit, and passes its failure on", func(ctx context.Context) {
		Expect(adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: message})).To(named("for m1"))
		refused := lifecycle.Message{ID: "refused", Target: message.Target}
		Expect(adapter.Deliver(ctx, lifecycle.DeliverRequest{Message: refused})).Error().To(failure(lifecycle.KindPermission, lifecycle.SentNo))
	})

	It("carries a cancel in and out again", func(ctx context.Context) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() { _, _ = send(ctx, "wait") }()
		Eventually(gateway.waiting, "5s").Should(BeClosed())
		cancel()
		Eventually(gateway.cancelled, "5s").Should(BeClosed())
	})
})
