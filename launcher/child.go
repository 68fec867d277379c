package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/launcher/internal/program"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// grace is how long a process that is going may take to be gone.
const grace = 500 * time.Millisecond

// quota bounds what the histories of one process's cases keep of its answers and events.
const quota = 128 << 20

// child is an adapter that is driven over its stdio, as a child process or in a container.
type child struct {
	program  program.Program
	env      []string
	platform string
	proxies  *proxies
}

// process is a running child.
type process struct {
	*protocol.Client
	*logReader
	running       program.Process
	stdin, stdout *os.File
	proxy         *fake.Proxy
	// deaf says that it has closed its stdin.
	deaf atomic.Bool

	// exited is closed once the child is gone. status says how it went.
	exited chan struct{}
	status string
	exit   error
	once   sync.Once
}

func (c child) Start(ctx context.Context, watch crashsim.Watch) (crashsim.Instance, error) {
	proxy, proxyEnv, err := c.proxies.start(watch.Server, nil)
	if err != nil {
		return nil, err
	}
	c.env = append(proxyEnv, c.env...)
	p, err := c.spawn(ctx, watch.Log)
	if err != nil {
		proxy.Close()
		return nil, err
	}
	p.proxy = proxy
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	p.Client, err = protocol.Connect(ctx, p, p.stdout, protocol.Options{
		Platform: c.platform, Log: watch.Log, Quota: quota,
		Malformed: func(err error) { fail(err); watch.Malformed(err) },
	})
	if err == nil {
		return p, nil
	}
	exit := p.end(err)
	switch {
	case errors.Is(err, lifecycle.ErrPastLimit):
		return nil, err
	case exit != nil:
		return nil, fmt.Errorf("%w before it answered initialize", exit)
	case errors.Is(err, context.DeadlineExceeded):
		return nil, errors.New("the adapter did not answer initialize in time.\n" +
			"Is each answer one line of JSON-RPC 2.0, and stdout flushed after it? If it is only slow to start, raise --timeout")
	default:
		return nil, fmt.Errorf("the adapter's initialize failed: %w", err)
	}
}

func (c child) spawn(ctx context.Context, log func(string)) (*process, error) {
	childIn, stdin, inErr := os.Pipe()
	stdout, childOut, outErr := os.Pipe()
	logs, logErr := newLogReader(log)
	stdio := program.Stdio{In: childIn, Out: childOut}

	p := &process{logReader: logs, stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	err := errors.Join(inErr, outErr, logErr)
	if err == nil {
		stdio.Err = logs.writeEnd
		p.running, err = c.program.Start(ctx, c.env, stdio)
	} else {
		stdio.Close()
		err = fmt.Errorf("cannot make the adapter's pipes: %w", err)
	}
	if err != nil {
		p.closePipes()
		return nil, err
	}
	go func() {
		p.status = p.running.Wait()
		// Whatever it started cannot hold its stdout open for long.
		_ = p.stdout.SetReadDeadline(time.Now().Add(grace))
		close(p.exited)
	}()
	return p, nil
}

func (p *process) Usage() crashsim.Usage { return usageOf(p.running) }

func usageOf(running any) (usage crashsim.Usage) {
	if watched, ok := running.(crashsim.Watched); ok {
		usage = watched.Usage()
	}
	return usage
}

// Write gives up on an adapter that has closed its stdin, once its last answers have had time to come.
func (p *process) Write(lines []byte) (int, error) {
	n, err := p.stdin.Write(lines)
	if err != nil && !p.deaf.Swap(true) {
		_ = p.stdout.SetReadDeadline(time.Now().Add(p.running.Lag() + grace))
	}
	return n, err
}

func (p *process) Kill() error { return p.end(p.Err()) }

// end kills the adapter, given its client's error. If the adapter had stopped answering, it says why.
func (p *process) end(lost error) error {
	p.once.Do(func() {
		if errors.Is(lost, lifecycle.ErrPastLimit) {
			p.exit = lost
		} else if errors.Is(lost, protocol.ErrGone) {
			p.exit = p.whyStopped()
		}
		select {
		case <-p.exited:
		default:
			p.running.Kill()
			<-p.exited
		}
		if p.Client != nil {
			// Once its stdout has closed, every process that shared it is gone.
			<-p.Done()
		}
		p.closePipes()
		p.proxy.Close()
	})
	return p.exit
}

func (p *process) whyStopped() error {
	select {
	case <-p.exited:
		return fmt.Errorf("the adapter exited (%s)", p.status)
	case <-time.After(p.running.Lag() + grace):
	}
	if p.deaf.Load() {
		return errors.New("the adapter closed its stdin, which it must read until conform closes it")
	}
	return errors.New("the adapter closed its stdout, which it must keep open for its answers")
}

func (p *process) closePipes() {
	_ = p.stdin.Close()
	_ = p.stdout.Close()
	if p.logReader != nil {
		p.closeLog()
	}
}
