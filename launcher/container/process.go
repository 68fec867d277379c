package container

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/moby/moby/api/pkg/stdcopy"
	moby "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"

	"github.com/conform/conform/launcher/internal/program"
)

// lag is how far the engine's news of an exit and the container's last output may be apart.
const lag = 5 * time.Second

// process is one life of the adapter, in a container of its own.
type process struct {
	container testcontainers.Container
	stream    client.ContainerAttachResult
	gone      func() (status string)
	// drained is closed when the container's output has ended.
	drained chan struct{}
	// abandon ends the wait for an engine that does not answer.
	abandon context.CancelCauseFunc
}

// Start implements program.Program.
func (r *run) Start(ctx context.Context, env []string, stdio program.Stdio) (program.Process, error) {
	p := &process{drained: make(chan struct{})}
	if err := p.start(ctx, r, env); err != nil {
		stdio.Close()
		fix := "Is its ENTRYPOINT or command a program in the image, with the libraries that it needs?"
		if client.IsErrConnectionFailed(err) {
			fix = "Start the engine again"
		}
		return nil, fmt.Errorf("the adapter's container did not start: %w\n%s", err, fix)
	}
	go func() {
		defer stdio.In.Close()
		_, _ = io.Copy(p.stream.Conn, stdio.In)
	}()
	go func() {
		defer close(p.drained)
		defer stdio.Out.Close()
		_, _ = stdcopy.StdCopy(stdio.Out, stdio.Err, p.stream.Reader)
	}()
	return p, nil
}

func (p *process) start(ctx context.Context, r *run, env []string) (err error) {
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	if p.container, err = r.create(ctx, lifeRole, env, mount.Mount{Source: r.Shared, Target: r.Shared}); err != nil {
		return err
	}
	id := p.container.GetContainerID()
	// Both come before the start, so that nothing is missed of a container that exits at once.
	p.stream, err = r.docker.ContainerAttach(ctx, id, client.ContainerAttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return err
	}
	var life context.Context
	life, p.abandon = context.WithCancelCause(context.Background())
	p.gone = r.watch(life, id)
	if err = p.container.Start(ctx); err != nil {
		p.Kill()
		p.stream.Close()
	}
	return err
}

// watch gives a function that returns once a container is removed, and says how it ended.
func (r *run) watch(ctx context.Context, id string) func() (status string) {
	removal := r.docker.ContainerWait(ctx, id, client.ContainerWaitOptions{Condition: moby.WaitConditionRemoved})
	return func() string {
		select {
		case exit := <-removal.Result:
			return fmt.Sprint("exit status ", exit.StatusCode)
		case err := <-removal.Error:
			return fmt.Sprint("the container engine was lost: ", err)
		}
	}
}

// create makes a container that bears the run's name, and sees one folder of this machine.
func (r *run) create(ctx context.Context, role string, env []string, folder mount.Mount) (testcontainers.Container, error) {
	variables := map[string]string{}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	folder.Type = mount.TypeBind
	return r.provider.CreateContainer(ctx, testcontainers.ContainerRequest{
		Image: r.Image, Cmd: r.Command, Env: variables, Labels: map[string]string{runLabel: r.name(), roleLabel: role},
		ConfigModifier: func(c *moby.Config) {
			// With StdinOnce and AutoRemove, conform's own death closes the adapter's stdin, and its exit removes it.
			c.OpenStdin, c.StdinOnce, c.AttachStdin, c.AttachStdout, c.AttachStderr = true, true, true, true, true
			c.StopSignal, c.Healthcheck = "SIGKILL", &moby.HealthConfig{Test: []string{"NONE"}}
		},
		HostConfigModifier: func(h *moby.HostConfig) {
			h.NetworkMode, h.Mounts, h.AutoRemove, h.LogConfig.Type = "host", []mount.Mount{folder}, true, "none"
			// SELinux would keep it from the folder.
			h.SecurityOpt = []string{"label=disable"}
		},
	})
}

func (p *process) Kill() {
	ctx, cancel := uninterrupted(context.Background())
	defer cancel()
	time.AfterFunc(patience, func() { p.abandon(context.DeadlineExceeded) })
	// This fails where the engine is already removing it, which Wait sees.
	_ = p.container.Terminate(ctx)
}

func (p *process) Lag() time.Duration { return lag }

func (p *process) Wait() string {
	defer p.abandon(nil)
	defer p.stream.Close()
	status := p.gone()
	select {
	case <-p.drained:
	case <-time.After(lag):
	}
	return status
}
