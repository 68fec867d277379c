package npm_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/conform/conform/launcher/internal/npm"
	"github.com/conform/conform/protocol"
)

func TestNPM(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "npm")
}

func runCommand(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// process is a running bridge.
type process struct {
	*protocol.Client
	stderr *gbytes.Buffer
}

// start runs a bridge until the spec, or the Ordered container, ends. The bridge
// must then exit by itself, and must have kept its stdout for the protocol.
func start(bridge npm.Bridge) process {
	GinkgoHelper()
	stderr, stray := gbytes.NewBuffer(), gbytes.NewBuffer()
	cmd := exec.Command(bridge.Command[0], bridge.Command[1:]...)
	cmd.Stderr, cmd.Env = stderr, append(os.Environ(), bridge.Env...)
	stdin, err := cmd.StdinPipe()
	Expect(err).NotTo(HaveOccurred())
	stdout, err := cmd.StdoutPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(cmd.Start()).To(Succeed())
	DeferCleanup(func() { _ = cmd.Process.Kill() })

	client, err := protocol.Connect(context.Background(), stdin, stdout, protocol.Options{
		Log:       func(line string) { fmt.Fprintln(stray, line) },
		Malformed: func(err error) { fmt.Fprintln(stray, err) },
	})
	Expect(err).NotTo(HaveOccurred(), "stderr: %s", stderr.Contents())
	DeferCleanup(func() {
		Expect(stdin.Close()).To(Succeed())
		Eventually(client.Done(), "10s").Should(BeClosed())
		Expect(cmd.Wait()).To(Succeed())
		Expect(string(stray.Contents())).To(BeEmpty())
	})
	return process{client, stderr}
}

func write(path, content string) {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o755)).To(Succeed())
}
