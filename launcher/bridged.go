package launcher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/launcher/internal/npm"
)

const (
	// slowStartTime allows for a framework that loads thousands of files, or a busy container engine.
	slowStartTime = time.Minute
	// checkTime is longer, since the first load also fills the compile cache.
	checkTime = 3 * slowStartTime
)

// StartTime implements crashsim.SlowStarter.
func (a *Adapter) StartTime() time.Duration {
	if a.Bridged || a.image != nil {
		return slowStartTime
	}
	return 0
}

func (a *Adapter) install(ctx context.Context, spec string) ([]string, error) {
	bridge, err := npm.Install(ctx, spec, a.Platform, a.runNPM("Installing "+spec))
	if err != nil {
		return nil, err
	}
	return a.useBridge(ctx, bridge, spec, ".")
}

func (a *Adapter) workingCopy(ctx context.Context, folder string) ([]string, error) {
	bridge, err := npm.WorkingCopy(ctx, folder, a.TempDir(), a.Platform, a.runNPM("Installing what the bridge needs"))
	if err != nil {
		return nil, err
	}
	return a.useBridge(ctx, bridge, folder, folder)
}

func (a *Adapter) runNPM(status string) npm.Run {
	return func(ctx context.Context, dir string, args ...string) error {
		a.status(status)
		return a.runSetUp(ctx, dir, a.setUpEnvironment(nil), args)
	}
}

// servedHosts takes in every platform, since a bridge may be the first to know which it is.
func servedHosts() string {
	var hosts []string
	for _, dialect := range registry.All() {
		hosts = append(hosts, dialect.Profile().Hosts...)
	}
	return strings.Join(hosts, ",")
}

// useBridge gives the bridge's command, once it is known to load the adapter.
func (a *Adapter) useBridge(ctx context.Context, bridge npm.Bridge, name, dir string) ([]string, error) {
	if bridge.Platform != "" {
		if _, err := registry.Find(bridge.Platform); err != nil {
			return nil, fmt.Errorf("%s cannot be driven: %w", name, err)
		}
	}
	a.Bridged, a.Platform, a.env = true, bridge.Platform, slices.Concat(bridge.Env, []string{"CONFORM_HOSTS=" + servedHosts()}, a.env)
	a.status("Loading " + name)
	ctx, cancel := context.WithTimeoutCause(ctx, checkTime, fmt.Errorf("%s did not load in %s: does it wait for something when it is imported?", name, checkTime))
	defer cancel()
	// This runs the adapter's code, so it gets the adapter's environment.
	proxy, env, err := a.proxies.start(nil, nil)
	if err != nil {
		return nil, err
	}
	defer proxy.Close()
	err = a.runSetUp(ctx, dir, append(env, a.env...), append(slices.Clip(bridge.Command), "--check"))
	if failed, ok := errors.AsType[*setUpError](err); ok && len(failed.output.kept) > 0 {
		return nil, fmt.Errorf("%s cannot be driven: %s", name, strings.TrimSpace(string(failed.output.kept)))
	}
	return bridge.Command, err
}
