//go:build unix

package main

import (
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/conform/conform/internal/needs"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"conform": main, "fixture": fixture})
}

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

func TestPythonScripts(t *testing.T) {
	needs.Program(t, "python3")
	runScripts(t, "testdata/python")
}

func TestNPMScripts(t *testing.T) {
	needs.Program(t, "node")
	needs.Program(t, "npm")
	runScripts(t, "testdata/npm")
}

// The scripts mount a small disk of their own, which an ordinary user may do only in a namespace.
func TestFullDiskScripts(t *testing.T) {
	needs.Namespace(t)
	runScripts(t, "testdata/fulldisk")
}

func runScripts(t *testing.T, dir string) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: dir, Setup: setUp, RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": command(2, exits), "json": command(3, jsonField), "capture": command(3, capture), "post": command(2, post),
			"start": command(1, start), "await": command(2, await), "signal": command(2, sendSignal),
		},
	})
}

func setUp(env *testscript.Env) error {
	examples, err := filepath.Abs("../../examples")
	// Go, npm and Python need the user's settings and caches.
	env.Vars = slices.Concat(os.Environ(), env.Vars, []string{
		"HOME=" + os.Getenv("HOME"), "CI=", "GITHUB_ACTIONS=", "NO_COLOR=", "TERM=xterm", "GOWORK=off",
		"EXAMPLES=" + examples, "CLEAN=^send/short/direct/clean$",
	})
	env.Values[backgroundKey{}] = &background{env: env.Vars}
	return err
}

func command(leastArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < leastArgs {
			ts.Fatalf("this command takes %d arguments or more, and no !", leastArgs)
		}
		run(ts, args)
	}
}

// exits CODE PROGRAM ARGS... runs a program, which must exit so and leave nothing.
func exits(ts *testscript.TestScript, args []string) {
	checkExit(ts, ts.Exec(args[1], args[2:]...), args[0])
}

func checkExit(ts *testscript.TestScript, err error, want string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("got exit code %d (%v), want %s", code, err, want)
	}
	left := func() []os.DirEntry {
		entries, err := os.ReadDir(ts.Getenv("TMPDIR"))
		ts.Check(err)
		return entries
	}
	if killed := code < 0; killed {
		eventually(ts, "the temporary files to be gone", func() bool { return len(left()) == 0 })
	} else if len(left()) > 0 {
		ts.Fatalf("temporary files are left: %v", left())
	}
	eventually(ts, "every fixture and its child to be gone", func() bool { return noneAlive(ts.Getenv("WORK")) })
}

// json FILE PATH REGEXP matches the whole of the value at a gjson path.
func jsonField(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	if !gjson.Valid(text) {
		ts.Fatalf("%s is not JSON: %s", args[0], text)
	}
	if got := gjson.Get(text, args[1]); !got.Exists() || !regexp.MustCompile("^(?:"+args[2]+")$").MatchString(got.String()) {
		ts.Fatalf("%s is %s, want %s", args[1], got.Raw, args[2])
	}
}

// capture VARIABLE FILE REGEXP sets a variable to the first group of the match.
func capture(ts *testscript.TestScript, args []string) {
	match := regexp.MustCompile("(?m)" + args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("%s has no match for %s", args[1], args[2])
	}
	ts.Setenv(args[0], match[1])
}

// post URL JSON prints the body of the answer.
func post(ts *testscript.TestScript, args []string) {
	response, err := http.Post(args[0], "application/json", strings.NewReader(args[1]))
	ts.Check(err)
	defer response.Body.Close()
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
}
