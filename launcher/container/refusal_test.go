//go:build linux

package container_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A run gives no verdict, and says why,", func() {
	DescribeTable("for",
		func(dockerfile, container, want string) {
			write("Dockerfile", dockerfile)
			Expect(exits(2, conform("container: "+container))).To(MatchRegexp(want))
		},
		Entry("a build that fails", dockerfile+`RUN ["/probe", "exits"]`, "{context: .}",
			`(?s)the image's build failed: .*non-zero code: 3\nIts last lines:\n.*probe gives up`),
		Entry("a Dockerfile that is wrong", "FROM scratch\nCOPPY probe /\n", "{context: .}", `the image's build failed: .*line 2.*COPPY`),
		Entry("a container that exits at once", dockerfile, "{context: ., command: [exits]}",
			`the adapter exited \(exit status 3\) before it answered initialize\nIts last log lines:\n  probe gives up`),
		Entry("an image with nothing to run", "FROM scratch\nCOPY probe /\n", "{context: .}", "no ENTRYPOINT or CMD: add one"),
		Entry("a program that is not in the image", "FROM scratch\nCOPY probe /\n", "{context: ., command: [/absent]}",
			`container did not start: .*/absent.*\nIs its ENTRYPOINT`),
		Entry("a name that no image can have", dockerfile, "My Adapter", `cannot get the image My Adapter: .*\nCheck its name`),
	)

	It("for an image that its registry does not have", func() {
		registry := httptest.NewServer(http.NotFoundHandler())
		defer registry.Close()
		image := registry.Listener.Addr().String() + "/absent:1"
		Expect(exits(2, conform("container: "+image))).To(And(ContainSubstring("cannot get the image "+image), ContainSubstring("docker login")))
	})

	It("where the engine's loopback is not its own", func() {
		if os.Getuid() != 0 {
			Skip("only root can make a network namespace")
		}
		cmd := conform("container: {context: .}")
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, cmd.Args...)
		Expect(exits(2, cmd)).To(ContainSubstring("the container engine cannot reach this machine's 127.0.0.1"))
	})

	It("where the engine does not see its temporary folder", func() {
		if os.Getuid() != 0 {
			Skip("only root can mount a folder")
		}
		cmd := conform("container: {context: .}")
		cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `mount -t tmpfs tmpfs "$TMPDIR" && exec "$@"`, "sh"}, cmd.Args...)
		Expect(exits(2, cmd)).To(MatchRegexp("cannot see this machine's folder .*: set TMPDIR"))
	})
})
