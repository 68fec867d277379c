package crashsim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

const (
	keptLogLines = 12
	logLineRunes = 300
)

// StartError is an adapter's failure to get as far as its first send.
type StartError struct {
	Cause error
	// Log holds its last lines of output.
	Log []string
}

func (e *StartError) Error() string {
	if len(e.Log) == 0 {
		return e.Cause.Error()
	}
	return e.Cause.Error() + "\nIts last log lines:\n  " + strings.Join(e.Log, "\n  ")
}

func (e *StartError) Unwrap() error { return e.Cause }

// process is one life of an adapter, shared by the cases of a cohort.
type process struct {
	Instance
	// ctx is that of every call. It ends only after the kill, so the adapter gets
	// no warning of it.
	ctx    context.Context
	cancel context.CancelFunc
	calls  sync.WaitGroup
	// startedIn is how long it took to load, on the machine as busy as it is.
	startedIn time.Duration
	// server is that of the worker that has taken the process.
	server atomic.Pointer[fake.Server]
	noise  *noise

	mu  sync.Mutex
	log []string
	// guests holds the cases that have an account open, by secret.
	guests map[string]*execution
	// kept holds the stages of finished cases that it may still poll.
	kept   []*stage
	killed bool
}

func startProcess(ctx context.Context, subject Subject, patience time.Duration) (*process, error) {
	p := &process{guests: map[string]*execution{}, noise: newNoise()}
	if slow, ok := subject.(SlowStarter); ok {
		patience = max(patience, slow.StartTime())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %s: %w", patience, context.DeadlineExceeded))
	defer cancel()
	defer context.AfterFunc(p.noise.flood, cancel)()
	began := time.Now()
	var err error
	if p.Instance, err = subject.Start(ctx, Watch{Log: p.logged, Malformed: p.malformed, Server: p.server.Load}); err != nil {
		return nil, &StartError{Cause: cmp.Or(context.Cause(p.noise.flood), err), Log: p.lastLines()}
	}
	context.AfterFunc(p.noise.flood, func() { _ = p.Kill() })
	p.startedIn = time.Since(began)
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p, nil
}

// loadingTime is how long it may be silent only because it is slow to load: its first
// calls load more of it.
func (p *process) loadingTime() time.Duration { return 4 * p.startedIn }

// kill ends the process, and says how it had ended if it did so by itself or was cut off.
func (p *process) kill() error {
	err := cmp.Or(context.Cause(p.noise.flood), p.Kill())
	p.cancel()
	p.mu.Lock()
	kept := p.kept
	p.kept, p.killed = nil, true
	p.mu.Unlock()
	for _, s := range kept {
		s.close()
	}
	return err
}

// keepUntilKill closes a stage only when the process is gone, unless it is. A client whose
// token stopped working might exit, and take other cases with it.
func (p *process) keepUntilKill(s *stage) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.killed {
		p.kept = append(p.kept, s)
	}
	return !p.killed
}

// awaitCalls gives the calls of a killed in-process adapter a moment to notice.
func (p *process) awaitCalls() {
	returned := make(chan struct{})
	go func() { p.calls.Wait(); close(returned) }()
	select {
	case <-returned:
	case <-time.After(time.Second):
	}
}

// deathBy is what the end of its process means for a case that was alone in it.
func deathBy(exit error) halt {
	if errors.Is(exit, lifecycle.ErrPastLimit) {
		return halt{CutOff, exit.Error()}
	}
	return halt{Died, exit.Error()}
}

func (p *process) logged(line string) {
	p.noise.logged(line)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, secret := range fake.FindSecrets(line) {
		if guest := p.guests[secret]; guest != nil {
			guest.leaked(line)
		}
	}
	if len(p.log) == keptLogLines {
		p.log = slices.Delete(p.log, 0, 1)
	}
	p.log = append(p.log, fmt.Sprintf("%.*s", logLineRunes, line))
}

// malformed charges every case in the process. Running one alone tells whose it is.
func (p *process) malformed(err error) {
	p.noise.sawMalformed()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, guest := range p.guests {
		guest.sawMalformed(err)
	}
}

func (p *process) lastLines() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.log)
}

func (p *process) host(x *execution) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, secret := range x.history.Secrets {
		p.guests[secret] = x
	}
}

// release stops watching the log for a case, once what it has logged is read.
func (p *process) release(x *execution) {
	p.FlushLog()
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, secret := range x.history.Secrets {
		delete(p.guests, secret)
	}
}
