package launcher

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/launcher/internal/program"
	"github.com/conform/conform/launcher/internal/qaadapter"
)

// Options configures Prepare. Every field may be left out.
type Options struct {
	// Manifest is a file to read in place of conform.yaml.
	Manifest string
	// Platform takes the place of the manifest's.
	Platform string
	// Status is told of each step that may take a while.
	Status func(text string)
	// Containers is needed for a manifest that has a container.
	Containers Containers
}

// Adapter is an adapter that is ready to be started. Close it when done.
type Adapter struct {
	crashsim.Subject
	// Platform and Config come from the options or the manifest, and may be empty.
	Platform string
	Config   json.RawMessage
	// Require is what the manifest says that the certificate must show.
	Require []string
	// Bridged says that it is driven through a bridge, and does not speak the protocol itself.
	Bridged bool

	status  func(string)
	janitor *janitor
	env     []string
	proxies *proxies
	// image and shared are set for an adapter in a container.
	image  program.Image
	shared string
}

// Prepare finds the adapter that target names, and builds or installs it. Target
// is a folder, npm:PACKAGE[@VERSION] or builtin:qa.
func Prepare(ctx context.Context, target string, options Options) (*Adapter, error) {
	a := newAdapter(options)
	if err := a.prepare(ctx, target, options); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *Adapter) prepare(ctx context.Context, target string, options Options) (err error) {
	spec, isNPM := strings.CutPrefix(target, "npm:")
	builtin, isBuiltin := strings.CutPrefix(target, "builtin:")
	var m manifest
	if isNPM || isBuiltin {
		m, err = manifestWithoutFolder(options.Manifest)
	} else {
		m, err = manifestOfFolder(target, options.Manifest)
	}
	if err != nil {
		return err
	}
	if m.isOfBot() {
		return fmt.Errorf("%s: prompt, webhook and files are only for a whole bot: test that with conform bot", m.path)
	}
	if err := a.settle(m, options.Platform); err != nil {
		return err
	}
	if isBuiltin {
		if builtin != "qa" {
			return fmt.Errorf("there is no adapter %s: the only built-in one is builtin:qa", target)
		}
		a.Subject = m.declaring(crashsim.InProcess(qaadapter.New))
		return nil
	}

	if m.container != nil {
		return a.contain(ctx, target, m, options.Containers)
	}
	if a.proxies, err = newProxies(a.TempDir()); err != nil {
		return err
	}
	a.env = a.environment(m.env)
	var command []string
	if isNPM {
		target = "."
		command, err = a.install(ctx, spec)
	} else {
		command, err = a.build(ctx, target, m)
	}
	if err != nil {
		return err
	}
	a.drive(localCommand{words: command, dir: target, janitor: a.janitor}, m)
	return nil
}

func newAdapter(options Options) *Adapter {
	if options.Status == nil {
		return &Adapter{status: func(string) {}}
	}
	return &Adapter{status: options.Status}
}

// settle takes what a manifest says of the run, and makes the temporary folder.
func (a *Adapter) settle(m manifest, platform string) (err error) {
	a.Require = m.require
	if a.Platform, a.Config = m.platform, m.config; platform != "" {
		dialect, err := registry.Find(platform)
		if err != nil {
			return err
		}
		a.Platform = dialect.Profile().Name
	}
	if a.janitor, err = newJanitor(); err != nil {
		return err
	}
	return nil
}

func (a *Adapter) drive(p program.Program, m manifest) {
	a.Subject = m.declaring(child{program: p, env: a.env, platform: a.Platform, proxies: a.proxies})
}

// TempDir implements crashsim.Housed.
func (a *Adapter) TempDir() string { return a.janitor.scratch }

// RefusedHosts lists the hosts outside this machine that the adapter tried to reach.
func (a *Adapter) RefusedHosts() []string {
	if a.proxies == nil {
		return nil
	}
	return a.proxies.hosts()
}

// Close ends all that was started, and removes what Prepare made, other than the cache of npm packages.
func (a *Adapter) Close() {
	if a.image != nil {
		a.image.Remove()
	}
	if a.janitor != nil {
		a.janitor.close()
	}
}
