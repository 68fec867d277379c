package launcher

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/conform/conform/launcher/internal/program"
)

// Containers runs adapters in containers. Package launcher/container has the one there is.
type Containers func(context.Context, program.Order) (program.Image, error)

// SharedDir implements crashsim.Confined.
func (a *Adapter) SharedDir() string { return a.shared }

// contain makes the image of a folder's adapter ready.
func (a *Adapter) contain(ctx context.Context, folder string, m manifest, containers Containers) (err error) {
	if containers == nil {
		return fmt.Errorf("%s has a container: set launcher.Options.Containers to Engine, of package launcher/container", m.path)
	}
	if err := a.runBuild(ctx, folder, m); err != nil {
		return err
	}
	located, err := locate(*m.container, folder)
	if err != nil {
		return fmt.Errorf("%s: container: %w", m.path, err)
	}
	if err := a.share(); err != nil {
		return err
	}
	var log tailBuffer
	if a.image, err = containers(ctx, program.Order{Container: located, Shared: a.shared, BuildLog: &log, Status: a.status}); err != nil {
		if errors.Is(err, program.ErrBuild) {
			return fmt.Errorf("%w%s", err, log.lastLines())
		}
		return err
	}
	// This machine's variables name places that the image does not have.
	a.env = slices.Concat(tempVariables(a.shared), m.env)
	a.drive(a.image, m)
	return nil
}

// share makes the folder that containers see. The image may run as any user, so it is open to
// all, and only the scratch folder around it keeps this machine's other users out.
func (a *Adapter) share() (err error) {
	a.shared = filepath.Join(a.TempDir(), "shared")
	if err := os.Mkdir(a.shared, 0o700); err != nil {
		return fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	if a.proxies, err = newProxies(a.shared); err != nil {
		return err
	}
	return errors.Join(os.Chmod(a.shared, 0o777), os.Chmod(a.proxies.trustFile, 0o644))
}

// locate turns a manifest's paths, which start at the adapter's folder, into those of a build:
// a context, and a Dockerfile that starts at it.
func locate(c program.Container, folder string) (program.Container, error) {
	if c.Image != "" {
		return c, nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return c, err
	}
	fromFolder := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(folder, path)
	}
	buildContext, dockerfile := fromFolder(c.Context), fromFolder(c.Dockerfile)
	if c.Dockerfile == "" {
		dockerfile = filepath.Join(buildContext, "Dockerfile")
	}
	if info, err := os.Stat(buildContext); err != nil || !info.IsDir() {
		return c, fmt.Errorf("there is no folder %s: write the context's path from the adapter's folder", buildContext)
	}
	if info, err := os.Stat(dockerfile); err != nil || info.IsDir() {
		return c, fmt.Errorf("there is no file %s: write the dockerfile's path from the adapter's folder", dockerfile)
	}
	inside, err := filepath.Rel(buildContext, dockerfile)
	if err != nil || !filepath.IsLocal(inside) {
		return c, fmt.Errorf("%s is outside the context %s: set context to a folder that holds it", dockerfile, buildContext)
	}
	c.Dockerfile = filepath.ToSlash(inside)
	// A context that is a link would be sent as the link alone.
	c.Context, err = filepath.EvalSymlinks(buildContext)
	return c, err
}
