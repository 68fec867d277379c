//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/manual"
	"github.com/conform/conform/internal/needs"
)

const checkout = "../.."

// onlyParsed matches a page and a command that need OpenClaw, a container engine, a cluster's paths
// or a folder with npm packages installed, or that hold a placeholder.
var onlyParsed = regexp.MustCompile(`openclaw|^docs/containers|^docs/platforms/qqbot|\./packages/|(grammy|bolt)\.mjs| /reports/| ADAPTER`)

// findsABug matches the commands that are there to show a broken rule.
var findsABug = regexp.MustCompile(`replay npm:`)

// fewCases holds the focus that keeps each command quick.
var fewCases = map[string]string{
	"run":    `^send/short/[a-z-]+/clean$`,
	"parity": `^(parity|durable)/send/short/direct/clean$`,
	"bot":    `^bot/short/direct/clean$`,
}

// manualCommands gives the arguments of every conform command in a fenced block, by page.
func manualCommands(g Gomega, pages []manual.Page) map[string][][]string {
	byPage := map[string][][]string{}
	for _, page := range pages {
		commands, err := page.Commands("conform")
		g.Expect(err).NotTo(HaveOccurred())
		byGo, err := page.Commands("go")
		g.Expect(err).NotTo(HaveOccurred())
		for _, words := range byGo {
			if len(words) > 2 && words[0] == "run" && words[1] == "./cmd/conform" {
				commands = append(commands, words[2:])
			}
		}
		if len(commands) > 0 {
			byPage[page.Name] = commands
		}
	}
	g.Expect(byPage).To(HaveKey("README.md"))
	return byPage
}

func TestManualCommandsParse(t *testing.T) {
	g := NewWithT(t)
	parse := func(words []string) error {
		root := rootCommand()
		for _, cmd := range root.Commands() {
			cmd.RunE = func(*cobra.Command, []string) error { return nil }
		}
		root.SetOut(io.Discard)
		root.SetArgs(words)
		return root.Execute()
	}
	pages, err := manual.Read(os.DirFS(checkout))
	g.Expect(err).NotTo(HaveOccurred())
	for page, commands := range manualCommands(g, pages) {
		for _, words := range commands {
			g.Expect(parse(words)).To(Succeed(), "%s: conform %s", page, words)
		}
	}
	g.Expect(parse([]string{"replay", ".", "a-case", "--focus", "send"})).To(MatchError(ContainSubstring("unknown flag")))
}

// TestManualCommandsRun types each page's commands in order, in a folder of its own.
func TestManualCommandsRun(t *testing.T) {
	if os.Getenv("CONFORM_TEST_MANUAL") == "" {
		t.Skip("it builds and runs real adapters, so it runs only when CONFORM_TEST_MANUAL is set")
	}
	for _, program := range []string{"node", "npm", "python3"} {
		needs.Program(t, program)
	}
	g := NewWithT(t)
	pages, err := manual.Read(os.DirFS(checkout))
	g.Expect(err).NotTo(HaveOccurred())
	files := readersFiles(t, pages)
	for page, commands := range manualCommands(g, pages) {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			folder := filepath.Join(t.TempDir(), "project")
			for name, text := range files {
				path := filepath.Join(folder, name)
				g.Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
				g.Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
			}
			for _, words := range commands {
				if line := page + ": conform " + strings.Join(words, " "); !onlyParsed.MatchString(line) {
					want := 0
					if findsABug.MatchString(line) {
						want = exitBroken
					}
					code, printed := typeIn(t, folder, words)
					g.Expect(code).To(Equal(want), "%s\n%s", line, printed)
				}
			}
		})
	}
}

// readersFiles gives what the pages take their reader to have. The baseline is the one that gate.md shows.
func readersFiles(t *testing.T, pages []manual.Page) map[string]string {
	g := NewWithT(t)
	programs := t.TempDir()
	built, err := exec.Command("go", "build", "-C", checkout, "-o", programs, "./adapters/slack", "./adapters/telegram").CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(built))
	starts := func(adapter string) string { return fmt.Sprintf("command: [%q]", filepath.Join(programs, adapter)) }
	bot, err := os.ReadFile("testdata/manual/bot.js")
	g.Expect(err).NotTo(HaveOccurred())
	gate := pages[slices.IndexFunc(pages, func(p manual.Page) bool { return p.Name == "docs/gate.md" })].Blocks
	baseline := gate[slices.IndexFunc(gate, func(b manual.Block) bool { return b.Language == "json" })]
	return map[string]string{
		"conform.yaml": starts("slack"), "my-adapter/conform.yaml": starts("slack"), "../main/conform.yaml": starts("slack"),
		"slack/conform.yaml": starts("slack"), "telegram/conform.yaml": starts("telegram"),
		"bot.js": string(bot), "conform-baseline.json": baseline.Text,
	}
}

// typeIn runs a command on few cases, and stops a server once it has said where it is.
func typeIn(t *testing.T, folder string, words []string) (code int, printed string) {
	g := NewWithT(t)
	args := []string{words[0]}
	choosesCases := func(word string) bool {
		return slices.Contains([]string{"--update-baseline", "--focus", "--case"}, word)
	}
	if focus := fewCases[words[0]]; focus != "" && !slices.ContainsFunc(words, choosesCases) {
		args = append(args, "--focus", focus)
	}
	for _, word := range words[1:] {
		args = append(args, pathsFor(g, folder, word)...)
	}
	if words[0] == "init" {
		g.Expect(os.RemoveAll(filepath.Join(folder, "my-adapter"))).To(Succeed())
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*deadline)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "conform", args...)
	cmd.Dir, cmd.Stderr = folder, &stderr
	stdout, err := cmd.StdoutPipe()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(cmd.Start()).To(Succeed())
	if words[0] == "serve" {
		_, _ = stdout.Read(make([]byte, 1))
		g.Expect(cmd.Process.Signal(os.Interrupt)).To(Succeed())
	}
	report, err := io.ReadAll(stdout)
	g.Expect(err).NotTo(HaveOccurred())
	_ = cmd.Wait()
	return cmd.ProcessState.ExitCode(), stderr.String() + string(report)
}

// pathsFor expands a glob, and finds a folder of the checkout. It leaves any other word as it is.
func pathsFor(g Gomega, folder, word string) []string {
	if under, _, _ := strings.Cut(filepath.Clean(word), "/"); under == "adapters" || under == "examples" {
		top, err := filepath.Abs(checkout)
		g.Expect(err).NotTo(HaveOccurred())
		return []string{filepath.Join(top, word)}
	}
	if matches, _ := filepath.Glob(filepath.Join(folder, word)); strings.Contains(word, "*") && len(matches) > 0 {
		return matches
	}
	return []string{word}
}
