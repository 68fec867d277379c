package container

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"

	"github.com/conform/conform/launcher/internal/program"
)

// patience bounds each request to the engine, other than a build or a pull.
const patience = time.Minute

const runElsewhere = "Use Docker Engine on the Linux machine that runs conform, or start the adapter with command in place of container"

// run is one image on an engine, with all that is made for it.
type run struct {
	program.Order
	provider *testcontainers.DockerProvider
	docker   client.APIClient
	// lease is a port on the engine's loopback. It names the run, which lives as long as it is held.
	lease net.Listener
	steps steps
}

// Engine is the value for launcher.Options.Containers. It finds the engine as testcontainers does.
func Engine(ctx context.Context, order program.Order) (program.Image, error) {
	order.Status("Connecting to the container engine")
	provider, err := connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("there is no container engine to run the adapter: %w\n"+
			"Start Docker and see that `docker info` works for this user, or set DOCKER_HOST to its socket", err)
	}
	if provider.Config().Config.HubImageNamePrefix != "" {
		return nil, errors.New("testcontainers would look for local images under its hub.image.name.prefix: " +
			"unset that and TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX, and write the image's full name")
	}
	r := &run{Order: order, provider: provider, docker: provider.Client()}
	if r.lease, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	if err := r.checkLoopback(ctx); err != nil {
		r.close()
		return nil, err
	}
	r.removeAbandoned(ctx)
	if err = r.obtainImage(ctx); err == nil {
		err = r.createKeeper(ctx)
	}
	if err != nil {
		r.Remove()
		return nil, err
	}
	return r, nil
}

func connect(ctx context.Context) (*testcontainers.DockerProvider, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// If the engine that was asked for is down, testcontainers would go on to any other that it finds.
	if os.Getenv(client.EnvOverrideHost) != "" {
		named, err := client.New(client.FromEnv)
		if err != nil {
			return nil, err
		}
		defer named.Close()
		if _, err := named.Info(ctx, client.InfoOptions{}); err != nil {
			return nil, err
		}
	}
	// Its default logger would write among the progress lines.
	quiet := log.NewNoopLogger()
	log.SetDefault(quiet)
	// Its search takes no context, and an engine that hangs must not outlast Ctrl-C.
	var provider *testcontainers.DockerProvider
	found := make(chan error, 1)
	go func() {
		var err error
		provider, err = testcontainers.NewDockerProvider(testcontainers.WithLogger(quiet))
		found <- err
	}()
	select {
	case err := <-found:
		return provider, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// checkLoopback refuses an engine whose host network is not ours, where each send would fail through no
// fault of the adapter's. An image may hold no tool to try that with, so the engine is asked to pull
// from the lease, and has to turn up there.
func (r *run) checkLoopback(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	engine, err := r.docker.Info(ctx, client.InfoOptions{})
	if err != nil {
		return fmt.Errorf("the container engine does not answer: %w", err)
	}
	// It pulls through a proxy on this side of its virtual machine, so turning up would prove nothing.
	if engine.Info.OperatingSystem == "Docker Desktop" {
		return errors.New("conform cannot use Docker Desktop, whose containers run in a virtual machine, apart from the simulated platforms.\n" + runElsewhere)
	}
	ctx, arrive := context.WithCancelCause(ctx)
	defer arrive(nil)
	arrived := errors.New("arrived")
	go func() {
		for conn, err := r.lease.Accept(); err == nil; conn, err = r.lease.Accept() {
			arrive(arrived)
			_ = conn.Close()
		}
	}()
	if pull, err := r.docker.ImagePull(ctx, r.lease.Addr().String()+"/conform-loopback-check", client.ImagePullOptions{}); err == nil {
		_ = pull.Wait(ctx)
	}
	if errors.Is(context.Cause(ctx), arrived) {
		return nil
	}
	return errors.New("the container engine cannot reach this machine's 127.0.0.1, where the simulated platforms listen: " +
		"it is remote, rootless, in a virtual machine or in another network namespace.\n" + runElsewhere)
}

func (r *run) close() {
	_ = r.lease.Close()
	_ = r.provider.Close()
}

// uninterrupted is for a request that makes or removes something. Cut short, it could still take
// effect, and after the clean-up.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), patience)
}
