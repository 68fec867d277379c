// Package usertest lets a spec run its own test binary again as a user's test, to see that
// test fail. Start at [GoTest].
package usertest

import (
	"context"
	"os"
	"os/exec"
	"regexp"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/internal/qatest"
	"github.com/conform/conform/lifecycle"
)

// GoTest runs the binary as the user's test, with variables for [Setup] and flags for go test.
func GoTest(variables []string, flags ...string) (output string, passed bool) {
	cmd := exec.Command(os.Args[0], flags...)
	// The race detector would wait a second at each exit.
	cmd.Env = append(append(os.Environ(), "USER_TEST=1", "GORACE=atexit_sleep_ms=0"), variables...)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

// IsRunning reports whether this process is the user's test.
func IsRunning() bool { return os.Getenv("USER_TEST") != "" }

// Setup gives the user's channel and options. ADAPTER is doubling, absent or, by default, sound.
// FOCUS and BASELINE are those options.
func Setup() (newChannel func() lifecycle.Channel, options conformance.Options) {
	var channel qatest.Channel
	switch os.Getenv("ADAPTER") {
	case "absent":
		return func() lifecycle.Channel { return nil }, options
	case "doubling":
		channel.Start = qatest.Wrapping(func(ctx context.Context, r lifecycle.SendRequest, send qatest.Send) ([]lifecycle.Part, error) {
			_, _ = send(ctx, r)
			return send(ctx, r)
		})
	}
	if focus := os.Getenv("FOCUS"); focus != "" {
		options.Focus = regexp.MustCompile(focus)
	}
	options.Schedules, options.Gate.Baseline = -1, os.Getenv("BASELINE")
	return channel.Subject().(crashsim.InProcess), options
}
