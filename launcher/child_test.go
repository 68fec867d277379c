//go:build unix

package launcher

import (
	"context"
	"io"
	"os"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	// linger starts a child that holds the pipe open for as long as it lives.
	linger = "exec 3>alive; sleep 120 & exec 3>&-\n"
	answer = `read -r request; echo '{"jsonrpc": "2.0", "id": 1, "result": {"protocolVersion": 1}}'` + "\n"
)

// watchLingering gives channels that close when linger has begun, and when its child is gone.
func watchLingering() (begun, gone chan struct{}) {
	GinkgoHelper()
	Expect(syscall.Mkfifo("alive", 0o600)).To(Succeed())
	begun, gone = make(chan struct{}), make(chan struct{})
	go func() {
		defer GinkgoRecover()
		pipe, err := os.Open("alive")
		Expect(err).NotTo(HaveOccurred())
		defer pipe.Close()
		close(begun)
		Expect(io.ReadAll(pipe)).To(BeEmpty())
		close(gone)
	}()
	return begun, gone
}

func scripted(script string) *Adapter {
	GinkgoHelper()
	write("adapter.sh", script)
	write(manifestName, "command: [sh, adapter.sh]")
	return prepared(".", Options{})
}

var _ = Describe("A child process", func() {
	It("is killed with all that it started, though it ignores polite signals", func() {
		_, gone := watchLingering()
		instance := started(scripted("trap '' INT TERM HUP\n"+linger+answer+"wait"), new(transcript))
		Expect(gone).NotTo(BeClosed())
		Expect(instance.Kill()).To(Succeed())
		Expect(instance.Done()).To(BeClosed())
		Eventually(gone).Should(BeClosed())
	})

	It("takes what it started with it when it exits, and says how it went", func() {
		_, gone := watchLingering()
		instance := started(scripted(linger+answer+"exit 3"), new(transcript))
		Eventually(gone).Should(BeClosed())
		Eventually(instance.Done()).Should(BeClosed())
		Expect(instance.Kill()).To(MatchError("the adapter exited (exit status 3)"))
		Expect(instance.Kill()).To(MatchError("the adapter exited (exit status 3)"))
	})

	It("is taken to have stopped if it closes its stdout", func() {
		instance := started(scripted(answer+"exec >&-; sleep 120"), new(transcript))
		Eventually(instance.Done()).Should(BeClosed())
		Expect(instance.Kill()).To(MatchError(ContainSubstring("closed its stdout")))
	})

	It("logs its stderr, and what is not JSON-RPC on its stdout", func() {
		log := new(transcript)
		started(scripted("echo banner; printf warning >&2\n"+answer+"sleep 120"), log).FlushLog()
		Expect(log.all()).To(ConsistOf("banner", "warning"))
	})

	It("has a temporary folder that works from its own folder, and goes with Close", func() {
		write("tmp/keep", "")
		GinkgoT().Setenv("TMPDIR", "tmp")
		log, adapter := new(transcript), scripted("cd /; touch \"$TMPDIR/left\" && echo \"$TMPDIR/left\"\n"+answer+"sleep 120")
		Expect(started(adapter, log).Kill()).To(Succeed())
		Expect(log.all()).To(ConsistOf(BeARegularFile()))
		adapter.Close()
		Expect(os.ReadDir("tmp")).To(HaveLen(1))
	})
})

var _ = Describe("A build", func() {
	BeforeEach(func() { write(manifestName, "build: [sh, build.sh]\ncommand: [run]") })

	It("is killed with all that it started when it is cancelled", func() {
		begun, gone := watchLingering()
		write("build.sh", linger+"wait")
		ctx, cancel := context.WithCancel(context.Background())
		go func() { <-begun; cancel() }()
		Expect(Prepare(ctx, ".", Options{})).Error().To(MatchError(context.Canceled))
		Eventually(gone).Should(BeClosed())
	})

	It("succeeds though it leaves a process behind, which is killed", func() {
		_, gone := watchLingering()
		write("build.sh", linger)
		prepared(".", Options{})
		Eventually(gone).Should(BeClosed())
	})

	It("shows only its last lines when it fails", func(ctx SpecContext) {
		write("build.sh", "seq 10000; exit 1")
		Expect(Prepare(ctx, ".", Options{})).Error().To(MatchError(MatchRegexp(`exit status 1\nIts last lines:\n  9981\n(  \d+\n)+  10000$`)))
	})
})
