package launcher

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/conform/conform/launcher/internal/npm"
)

// build makes a folder's adapter ready, and gives the command that runs it.
func (a *Adapter) build(ctx context.Context, folder string, m manifest) ([]string, error) {
	if err := a.runBuild(ctx, folder, m); err != nil {
		return nil, err
	}
	if m.command != nil {
		return m.command, nil
	}
	if !isGoMain(folder) {
		command, err := a.workingCopy(ctx, folder)
		if errors.Is(err, npm.ErrNoPackage) {
			return nil, noAdapter(folder, m)
		}
		return command, err
	}
	binary := filepath.Join(a.TempDir(), "adapter.exe")
	// Without debug tables the link takes half as long, and stack traces still read.
	m.build = []string{"go", "build", "-ldflags=-s -w", "-o", binary, "."}
	return []string{binary}, a.runBuild(ctx, folder, m)
}

// runBuild runs the manifest's build, if it has one.
func (a *Adapter) runBuild(ctx context.Context, folder string, m manifest) error {
	if m.build == nil {
		return nil
	}
	a.status("Building " + folder)
	if err := a.runSetUp(ctx, folder, a.setUpEnvironment(m.env), m.build); err != nil {
		return fmt.Errorf("the build failed: %w", err)
	}
	return nil
}

func noAdapter(folder string, m manifest) error {
	const example = `such as command: ["python3", "adapter.py"]`
	if m.path != "" {
		return fmt.Errorf("%s has no command, and %s holds no Go main package, Chat SDK adapter or OpenClaw plugin: add one, %s", m.path, folder, example)
	}
	return fmt.Errorf("there is no adapter in %s: it has no %s and no Go main package, Chat SDK adapter or OpenClaw plugin. "+
		"Write a %[2]s that says how to start yours, %s, or begin one with `conform init --lang go|js|python`", folder, manifestName, example)
}

func isGoMain(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, entry.Name()), nil, parser.PackageClauseOnly)
		return err == nil && file.Name.Name == "main"
	})
}

// runSetUp runs a build or an install to its end. Its error holds the last output.
func (a *Adapter) runSetUp(ctx context.Context, dir string, env, command []string) error {
	var output tailBuffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, &output, &output
	cmd.WaitDelay = time.Second
	running, err := a.janitor.start(cmd)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, running.Kill)()
	err = running.wait()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return &setUpError{strings.Join(command[:min(2, len(command))], " "), err, output}
	}
	return nil
}

// setUpError is a command that ran and failed.
type setUpError struct {
	command string
	exit    error
	output  tailBuffer
}

func (e *setUpError) Error() string {
	return fmt.Sprintf("%s: %s%s", e.command, e.exit, e.output.lastLines())
}

func cannotRun(program string, err error) error {
	switch {
	case errors.Is(err, exec.ErrNotFound) && strings.Contains(program, " "):
		return fmt.Errorf("%q is not one program: write %s", program, asList(program))
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot):
		return fmt.Errorf("%q is not on PATH: install it, or write ./%s for a file in the adapter's folder", program, program)
	case errors.Is(err, os.ErrNotExist):
		return fmt.Errorf("cannot run %s: there is no such file, or its interpreter is missing", program)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("cannot run %s: make it executable, or name its interpreter first", program)
	case errors.Is(err, syscall.ENOEXEC):
		return fmt.Errorf("cannot run %s: it is no program for this machine. Begin a script with #!, or name its interpreter first", program)
	default:
		return fmt.Errorf("cannot run %s: %w", program, err)
	}
}

// tailBuffer keeps the end of what is written to it.
type tailBuffer struct{ kept []byte }

func (t *tailBuffer) Write(p []byte) (int, error) {
	const size = 8 << 10
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-size):]
	return len(p), nil
}

func (t *tailBuffer) lastLines() string {
	const count = 20
	if len(t.kept) == 0 {
		return ""
	}
	lines := strings.Split(strings.TrimRight(strings.ReplaceAll(string(t.kept), "\r\n", "\n"), "\n"), "\n")
	return "\nIts last lines:\n  " + strings.Join(lines[max(0, len(lines)-count):], "\n  ")
}
