//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const deadline = time.Minute

// background is a script's running program. Testscript's own shows neither its
// output while it runs, nor its exit code.
type background struct {
	env []string
	cmd *exec.Cmd
}

type backgroundKey struct{}

// start PROGRAM ARGS... runs a program, with its output in the files out and err.
func start(ts *testscript.TestScript, args []string) {
	create := func(name string) *os.File {
		file, err := os.Create(ts.MkAbs(name))
		ts.Check(err)
		ts.Defer(func() { _ = file.Close() })
		return file
	}
	b, cmd := ts.Value(backgroundKey{}).(*background), exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = ts.MkAbs("."), b.env, create("out"), create("err")
	ts.Check(cmd.Start())
	ts.Defer(func() { _ = cmd.Process.Kill() })
	b.cmd = cmd
}

// await FILE REGEXP waits until a file matches.
func await(ts *testscript.TestScript, args []string) {
	eventually(ts, args[0]+" to match "+args[1], func() bool {
		content, _ := os.ReadFile(ts.MkAbs(args[0]))
		return regexp.MustCompile(args[1]).Match(content)
	})
}

// signal NAME CODE signals the started program, which must exit so and leave nothing.
func sendSignal(ts *testscript.TestScript, args []string) {
	cmd := ts.Value(backgroundKey{}).(*background).cmd
	ts.Check(cmd.Process.Signal(map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP, "KILL": syscall.SIGKILL}[args[0]]))
	defer time.AfterFunc(deadline, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	_, _ = io.WriteString(ts.Stdout(), ts.ReadFile("out"))
	_, _ = io.WriteString(ts.Stderr(), ts.ReadFile("err"))
	checkExit(ts, err, args[1])
}

func eventually(ts *testscript.TestScript, what string, happened func() bool) {
	for giveUp := time.Now().Add(deadline); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			ts.Fatalf("waited %s for %s", deadline, what)
		}
	}
}
