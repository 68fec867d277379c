//go:build unix

package main

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/needs"
)

// TestServeManual types the console blocks of docs/serve.md into one shell, which must print what they show.
func TestServeManual(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "jq"} {
		needs.Program(t, program)
	}
	g := NewWithT(t)
	manual, err := os.ReadFile("../../docs/serve.md")
	g.Expect(err).NotTo(HaveOccurred())
	var typed, shown, complaints strings.Builder
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(manual), -1) {
		for line := range strings.Lines(block[1]) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				typed.WriteString(command)
			} else {
				shown.WriteString(line)
			}
		}
	}
	g.Expect(typed.String()).To(ContainSubstring("curl"))

	ctx, cancel := context.WithTimeout(t.Context(), deadline)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", "trap 'kill $!; wait' EXIT\n"+typed.String())
	shell.Dir, shell.Stderr, shell.SysProcAttr = t.TempDir(), &complaints, &syscall.SysProcAttr{Setpgid: true}
	shell.Env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + shell.Dir}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	printed, err := shell.Output()
	g.Expect(err).NotTo(HaveOccurred(), complaints.String())
	g.Expect(strings.Split(string(printed), "\n")).To(Equal(strings.Split(shown.String(), "\n")))
}
