//go:build linux

package container_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/launcher/container"
	"github.com/conform/conform/lifecycle"
)

func prepared(manifest string) *launcher.Adapter {
	GinkgoHelper()
	write("conform.yaml", manifest)
	adapter, err := launcher.Prepare(context.Background(), ".", launcher.Options{Containers: container.Engine})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	return adapter
}

func started(adapter *launcher.Adapter) (crashsim.Instance, *gbytes.Buffer) {
	GinkgoHelper()
	log := gbytes.NewBuffer()
	instance, err := adapter.Start(context.Background(), crashsim.Watch{
		Log: func(line string) { fmt.Fprintln(log, line) }, Malformed: func(error) {},
	})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = instance.Kill() })
	return instance, log
}

func running() []string { return docker("ps", "--quiet") }

// waitingInSend starts conform on a probe with these quirks, and returns when it is asked to send.
func waitingInSend(quirks string) *gexec.Session {
	GinkgoHelper()
	session := start(conform("container: {context: ., command: [waits-in-send, " + quirks + "]}"))
	Eventually(filepath.Glob).WithArguments(filepath.Join(os.TempDir(), "*", "*", "waiting")).ShouldNot(BeEmpty())
	return session
}

var _ = Describe("An adapter in a container", func() {
	It("is really killed, and finds its state in its next life", func(ctx SpecContext) {
		adapter := prepared("container: {dockerfile: Dockerfile, command: [outlives-stdin]}")
		account := lifecycle.Account{ID: "a", Connection: lifecycle.Connection{}, StateDir: filepath.Join(adapter.SharedDir(), "state")}
		for life := 1; life <= 2; life++ {
			instance, log := started(adapter)
			Expect(instance.Open(ctx, account)).Error().NotTo(HaveOccurred())
			Expect(log).To(gbytes.Say("life %d of user 0", life))
			Expect(running()).To(HaveLen(1))
			Expect(instance.Kill()).To(Succeed())
			Expect(instance.Done()).To(BeClosed())
			Expect(running()).To(BeEmpty())
		}
	})

	It("gets the image's variables, the proxy's and the manifest's, and none of this machine's", func() {
		GinkgoT().Setenv("BOT_TOKEN", "from-outside")
		GinkgoT().Setenv("GOFLAGS", "from-outside")
		GinkgoT().Setenv("PATH", os.Getenv("PATH")+":/from-outside")
		write("Dockerfile", dockerfile+"ENV OF_IMAGE=1 LEVEL=info\n")
		_, log := started(prepared("container: {context: ., command: [lists-environment]}\nenv: {LEVEL: debug, NO_PROXY: mine}"))
		Expect(string(log.Contents())).To(And(
			ContainSubstring("OF_IMAGE=1\n"), ContainSubstring("LEVEL=debug\n"), ContainSubstring("NO_PROXY=mine\n"),
			ContainSubstring("HTTPS_PROXY=http://127.0.0.1:"), ContainSubstring("HOME=/\n"), Not(ContainSubstring("from-outside")),
		))
	})

	DescribeTable("writes its state, trusts the proxy and leaves nothing, under a strict umask",
		func(user string) {
			write("Dockerfile", dockerfile+"USER "+user+"\nVOLUME /data\nEXPOSE 8080\n")
			cmd := conform("container: {context: .}")
			defer syscall.Umask(syscall.Umask(0o077))
			exits(0, cmd)
		},
		Entry("as root", "0"),
		Entry("as a user of its own", "4321:4321"),
	)

	It("is built from a Dockerfile in another folder, after the manifest's build, and loses its earlier stages", func() {
		write("docker/adapter.Dockerfile", "FROM scratch AS first\nCOPY built /built\nFROM scratch\nCOPY --from=first /built /probe\nCMD [\"/probe\"]\n")
		exits(0, conform("build: [cp, probe, built]\ncontainer: {dockerfile: docker/adapter.Dockerfile}"))
	})

	It("keeps an image that conform did not build, also as the base of one that it did", func() {
		docker("build", "--tag", "mine:1", ".")
		exits(0, conform("container: mine:1"))
		write("Dockerfile", "FROM mine:1\nENV MORE=1\n")
		exits(0, conform("container: {context: .}"))
		Expect(docker("rmi", "mine:1")).To(ContainElement("Deleted:"))
	})
})

var _ = Describe("A run that is stopped", func() {
	It("removes everything on Ctrl-C", func() {
		Expect(waitingInSend("outlives-stdin").Interrupt().Wait()).To(gexec.Exit(2))
	})

	It("removes everything on Ctrl-C in a build", func() {
		write("Dockerfile", dockerfile+`RUN ["/probe", "hangs"]`)
		session := start(conform("container: {context: .}"))
		Eventually(running).ShouldNot(BeEmpty())
		Expect(session.Interrupt().Wait()).To(gexec.Exit(2))
	})

	It("takes its adapter with it on SIGKILL, and the next run removes the rest", func() {
		waitingInSend("").Kill().Wait()
		Eventually(running).Should(BeEmpty())
		exits(0, conform("container: {context: .}"))
	})

	It("is left alone by other runs while it lives, and loses even a stubborn adapter to the next", func() {
		first := waitingInSend("outlives-stdin")
		before := running()
		exits(0, conform("container: {context: .}"))
		Expect(running()).To(Equal(before))
		first.Kill().Wait()
		exits(0, conform("container: {context: .}"))
	})
})
