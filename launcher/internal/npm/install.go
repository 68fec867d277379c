package npm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// installer keeps a folder in the cache for each exact version of each package.
type installer struct {
	cache string
	run   Run
}

func newInstaller(run Run) (installer, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return installer{}, fmt.Errorf("there is no cache folder for npm packages: %w; set HOME", err)
	}
	return installer{filepath.Join(userCache, "conform", "npm"), run}, nil
}

// amendment changes an install whose lockfile is written, and downloads it.
type amendment func(ctx context.Context, dir string, exact packageSpec, locked packageFile) error

// install returns the folder from which a package resolves. Download may be nil.
func (i installer) install(ctx context.Context, wanted packageSpec, download amendment) (string, error) {
	// Entries are named for exact versions, so a tag or a range is never found here.
	if entry := i.entry(wanted); exists(entry) {
		return entry, nil
	}
	if _, err := exec.LookPath("npm"); err != nil {
		return "", fmt.Errorf("installing %s needs npm, which is not on PATH: install it with Node.js", wanted)
	}
	entry, err := addEntry(filepath.Dir(i.entry(wanted)), func(staging string) (string, error) {
		locked, err := i.resolve(ctx, staging, wanted)
		if err != nil {
			return "", err
		}
		exact := packageSpec{wanted.name, locked.Version}
		switch entry := i.entry(exact); {
		case exists(entry):
			return entry, nil
		case download == nil:
			return entry, i.download(ctx, staging, exact)
		default:
			return entry, download(ctx, staging, exact, locked)
		}
	})
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return entry, err
}

func (i installer) entry(spec packageSpec) string {
	return filepath.Join(i.cache, "installs", strings.ReplaceAll(spec.String(), "/", "+"))
}

// resolve has npm write a lockfile in dir. That tells the exact version, and
// whether it may be an adapter, before anything is downloaded.
func (i installer) resolve(ctx context.Context, dir string, wanted packageSpec) (packageFile, error) {
	project := fmt.Appendf(nil, `{"private": true, "dependencies": {%q: %q}}`, wanted.name, wanted.version)
	if err := writeFile(dir, "package.json", project); err != nil {
		return packageFile{}, err
	}
	if err := i.npm(ctx, dir, "install", "--package-lock-only"); err != nil {
		return packageFile{}, explainInstall(wanted, err)
	}
	locked, err := readLocked(dir, wanted.name)
	if err != nil {
		return packageFile{}, fmt.Errorf("npm did not say which version %s is (%w): use npm 7 or later", wanted, err)
	}
	return locked, nil
}

func (i installer) download(ctx context.Context, dir string, exact packageSpec) error {
	// npm ci rejects the lockfile that npm writes for some packages with bundled dependencies.
	if err := i.npm(ctx, dir, "install"); err != nil {
		return explainInstall(exact, err)
	}
	return nil
}

// addFramework downloads an adapter with what its bridge needs beside it.
func (i installer) addFramework(ctx context.Context, dir string, exact packageSpec, locked packageFile) error {
	f, ok := likelyFramework(exact.name, locked)
	if !ok {
		return notAnAdapter(exact.String())
	}
	if err := f.checkNode(ctx); err != nil {
		return err
	}
	core, err := readLocked(dir, f.core)
	hasCore := err == nil
	if f == chatSDK && hasCore {
		state := stateFor(core.Version)
		if err := i.npm(ctx, dir, "install", "--package-lock-only", state.String(), f.core+"@"+core.Version); err != nil {
			return explainInstall(state, err)
		}
	}
	if err := i.download(ctx, dir, exact); err != nil || f != openClaw || hasCore {
		return err
	}
	// OpenClaw is large, so plugins share one install of it. Its own are released with it.
	host := packageSpec{f.core, cmp.Or(locked.PeerDependencies[f.core], "latest")}
	if strings.HasPrefix(exact.name, "@openclaw/") {
		host.version = exact.version
	}
	shared, err := i.install(ctx, host, nil)
	if err != nil {
		return err
	}
	// The link is relative, so that a cache can be moved.
	return linkModule(dir, f.core, moduleDir(filepath.Join("..", "..", filepath.Base(shared)), f.core))
}

// stateFor is a range, since the store is not released with every version of chat.
func stateFor(chatVersion string) packageSpec { return packageSpec{memoryState, "<=" + chatVersion} }

// npm keeps the user's registry and credentials, and overrides the settings that
// would move the install or leave out its lockfile.
func (i installer) npm(ctx context.Context, dir string, args ...string) error {
	command := append([]string{"npm"}, args...)
	return i.run(ctx, dir, append(command, "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier",
		"--prefix=.", "--global=false", "--package-lock", "--lockfile-version=3")...)
}

func explainInstall(spec packageSpec, err error) error {
	output := err.Error()
	switch {
	case strings.Contains(output, "notarget"):
		return fmt.Errorf("the registry has no version that matches %s: list them with `npm view %s versions`\n%w", spec, spec.name, err)
	case strings.Contains(output, "E404"), strings.Contains(output, " 404 "):
		return fmt.Errorf("the registry has no package %s: check its spelling, or run `npm login` if it is private\n%w", spec.name, err)
	default:
		return fmt.Errorf("npm could not install %s: check that `npm view %s` reaches your registry\n%w", spec, spec.name, err)
	}
}
