// Package program is what launcher needs of anything that runs an adapter on three pipes:
// a command on this machine, or an image on a container engine. Start at [Program].
package program

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// Program can be started any number of times, side by side.
type Program interface {
	// Start takes over stdio's In and Out, and closes them though it fails. Env holds
	// NAME=value, and the last of a name counts.
	Start(ctx context.Context, env []string, stdio Stdio) (Process, error)
}

// Stdio holds the program's ends of its pipes.
type Stdio struct{ In, Out, Err *os.File }

// Close closes the ends that a program takes over.
func (s Stdio) Close() {
	_ = s.In.Close()
	if s.Out != s.Err {
		_ = s.Out.Close()
	}
}

// Process is a program that has been started.
type Process interface {
	// Kill sends SIGKILL to it and to all that it started.
	Kill()
	// Wait returns when it is gone, and says how it went, as in "exit status 3". Call it once.
	Wait() string
	// Lag is how long after its end Wait may still take to return.
	Lag() time.Duration
}

// Container is a manifest's container. It has an Image, or else a Context and a Dockerfile in it.
type Container struct {
	Image               string
	Context, Dockerfile string
	// Command takes the place of the image's CMD.
	Command []string
}

// Order asks an engine for an image.
type Order struct {
	Container
	// Shared is the folder that each container sees, at the same path. Its parent is the run's own,
	// and the name of that starts with ScratchPrefix.
	Shared string
	// BuildLog gets the output of a build, and Status each step that may take a while.
	BuildLog io.Writer
	Status   func(text string)
}

// ErrBuild starts the error of a build that ran and failed.
var ErrBuild = errors.New("the image's build failed")

// ScratchPrefix starts the name of a run's temporary folder.
const ScratchPrefix = "conform-adapter-"

// Image is a program that runs in containers.
type Image interface {
	Program
	// Remove removes its containers and what they wrote, and the image if it was built.
	Remove()
}
