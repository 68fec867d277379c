//go:build linux

package container_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/conform/conform/internal/needs"
)

func TestContainer(t *testing.T) {
	needs.Engine(t)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	RunSpecs(t, "container", Label("container"))
}

const (
	dockerfile = "FROM scratch\nCOPY probe /probe\nENTRYPOINT [\"/probe\"]\n"
	nobody     = 65534
)

// programs holds conform and the probe.
var programs string

var _ = BeforeSuite(func() {
	programs = openFolder()
	output("go", "build", "-o", programs, "../../cmd/conform")
	output("env", "CGO_ENABLED=0", "go", "build", "-o", programs, "./testdata/probe")
})

// Each spec has an adapter's folder as the current one, and must leave nothing.
var _ = BeforeEach(func() {
	GinkgoT().Chdir(openFolder())
	Expect(os.Link(filepath.Join(programs, "probe"), "probe")).To(Succeed())
	write("Dockerfile", dockerfile)
	GinkgoT().Setenv("HOME", openFolder())
	GinkgoT().Setenv("TMPDIR", openFolder())
	DeferCleanup(func() {
		Expect(docker("ps", "--all", "--quiet")).To(BeEmpty())
		Expect(docker("images", "--all", "--quiet")).To(BeEmpty())
		Expect(docker("volume", "ls", "--quiet")).To(BeEmpty())
		Expect(os.ReadDir(os.TempDir())).To(BeEmpty())
	})
})

// openFolder is one that conform can use, though it runs as another user.
func openFolder() string {
	GinkgoHelper()
	folder, err := os.MkdirTemp("", "container-test-")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(os.RemoveAll, folder)
	Expect(os.Chmod(folder, 0o777)).To(Succeed())
	return folder
}

func write(path, content string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o644)).To(Succeed())
}

func output(command ...string) []string {
	GinkgoHelper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = GinkgoWriter
	text, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred())
	return strings.Fields(string(text))
}

func docker(args ...string) []string {
	GinkgoHelper()
	return output(append([]string{"docker"}, args...)...)
}

// conform is a run of one case. It is never root's, who could remove any file.
func conform(manifest string) *exec.Cmd {
	write("conform.yaml", manifest)
	cmd := exec.Command(filepath.Join(programs, "conform"), "run", "--focus", "^send/short/direct/clean$", "--timeout", "1h")
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if os.Getuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: uint32(os.Getgid())}
	}
	return cmd
}

func start(cmd *exec.Cmd) *gexec.Session {
	GinkgoHelper()
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Terminate().Wait() })
	return session
}

// exits gives what the command wrote to stderr.
func exits(code int, cmd *exec.Cmd) string {
	GinkgoHelper()
	session := start(cmd).Wait()
	Expect(session).To(gexec.Exit(code))
	return string(session.Err.Contents())
}
