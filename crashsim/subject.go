package crashsim

import (
	"context"
	"errors"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Subject is an adapter that can be started, any number of times and side by side.
type Subject interface {
	// Start returns once the adapter has described itself. Ctx bounds only that.
	Start(ctx context.Context, watch Watch) (Instance, error)
}

// SlowStarter is a Subject that may take longer to start than the run's patience.
type SlowStarter interface {
	StartTime() time.Duration
}

// Housed is a Subject with a temporary folder, which goes though this process is killed. Its
// state folders and attachments are made there.
type Housed interface {
	TempDir() string
}

// Confined is a Subject that may see only one folder of this machine, and as any user. If it
// names one, its state folders and attachments are made there, and are open to all.
type Confined interface {
	SharedDir() string
}

// Watch is told what an instance says outside its answers.
type Watch struct {
	Log       func(line string)
	Malformed func(error)
	// Server gives the fake that holds the instance's accounts, for one that reaches it
	// through a proxy. It gives nil until the instance has a case.
	Server func() *fake.Server
}

// Instance is one running copy of a subject.
type Instance interface {
	lifecycle.Channel
	// FlushLog returns once Watch has seen all that was logged before it.
	FlushLog()
	// Done is closed when the instance has stopped answering.
	Done() <-chan struct{}
	// Kill ends the instance at once, and returns when it is gone. If it had
	// ended by itself, the error says how.
	Kill() error
}

// Watched is an Instance that can tell a slow moment from a wait.
type Watched interface {
	Usage() Usage
}

// Usage is what an instance asks of the machine. The zero value says nothing.
type Usage struct {
	// Computing says that it is using a core, or is in line for one.
	Computing bool
	// Spent is the processor time that it has had.
	Spent time.Duration
}

// InProcess makes a subject of a Go channel. A crash drops the channel, cancels
// its calls and cuts its connections, so each channel that create returns needs
// an HTTP transport of its own.
type InProcess func() lifecycle.Channel

// Start implements Subject.
func (create InProcess) Start(context.Context, Watch) (Instance, error) {
	channel := create()
	if channel == nil {
		return nil, errors.New("the subject made no channel")
	}
	return inProcess{channel}, nil
}

type inProcess struct{ lifecycle.Channel }

func (inProcess) FlushLog()             {}
func (inProcess) Done() <-chan struct{} { return nil }
func (inProcess) Kill() error           { return nil }
