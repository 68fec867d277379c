package npm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// installer keeps a folder in root for each exact version of each package.
type installer struct {
	root   string
	bridge bridge
	run    func(ctx context.Context, dir string, args ...string) error
}

// install returns the folder of a package that the bridge is known to load.
func (i installer) install(ctx context.Context, wanted packageSpec) (string, error) {
	// Entries are named for exact versions, so a tag or a range is never found here.
	if entry := i.entry(wanted); exists(entry) {
		return entry, nil
	}
	if _, err := exec.LookPath("npm"); err != nil {
		return "", fmt.Errorf("installing %s needs npm, which is not on PATH: install it with Node.js", wanted)
	}
	return addEntry(i.root, func(staging string) (string, error) {
		exact, err := i.resolve(ctx, staging, wanted)
		if err != nil {
			return "", err
		}
		entry := i.entry(exact)
		if exists(entry) {
			return entry, nil
		}
		return entry, i.download(ctx, staging, exact)
	})
}

func (i installer) entry(spec packageSpec) string {
	return filepath.Join(i.root, strings.ReplaceAll(spec.String(), "/", "+"))
}

// resolve has npm write a lockfile in dir. That tells the exact version, and
// whether it is an adapter, before anything is downloaded.
func (i installer) resolve(ctx context.Context, dir string, wanted packageSpec) (packageSpec, error) {
	project := fmt.Appendf(nil, `{"private": true, "dependencies": {%q: %q}}`, wanted.name, wanted.version)
	if err := writeFile(dir, "package.json", project); err != nil {
		return packageSpec{}, err
	}
	if err := i.npm(ctx, dir, "install", "--package-lock-only"); err != nil {
		return packageSpec{}, explainInstall(wanted, err)
	}
	locked, err := readLocked(dir, wanted.name)
	if err != nil {
		return packageSpec{}, fmt.Errorf("npm did not say which version %s is (%w): use npm 7 or later", wanted, err)
	}
	exact := packageSpec{wanted.name, locked.Version}
	if !locked.needs("chat") && !locked.needs("@chat-adapter/shared") {
		return packageSpec{}, fmt.Errorf("%s is not a Chat SDK adapter, since it depends on neither chat nor @chat-adapter/shared: "+
			"name one, such as npm:@chat-adapter/slack", exact)
	}
	return exact, nil
}

func (i installer) download(ctx context.Context, dir string, exact packageSpec) error {
	if err := i.npm(ctx, dir, "ci"); err != nil {
		return explainInstall(exact, err)
	}
	// Node resolves a package from the importing file, and the bridge is elsewhere.
	if err := writeFile(dir, "entry.mjs", fmt.Appendf(nil, "export * from %q;\n", exact.name)); err != nil {
		return err
	}
	if err := i.run(ctx, dir, append(i.bridge.command(dir, exact.name), "--check")...); err != nil {
		return fmt.Errorf("%s cannot be driven: %w", exact, err)
	}
	return nil
}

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

// lockedPackage is what package-lock.json says of one package.
type lockedPackage struct {
	Version                        string
	Dependencies, PeerDependencies map[string]string
}

func readLocked(dir, name string) (lockedPackage, error) {
	content, err := os.ReadFile(filepath.Join(dir, "package-lock.json"))
	if err != nil {
		return lockedPackage{}, err
	}
	var lockfile struct{ Packages map[string]lockedPackage }
	if err := json.Unmarshal(content, &lockfile); err != nil {
		return lockedPackage{}, err
	}
	locked := lockfile.Packages["node_modules/"+name]
	if locked.Version == "" {
		return lockedPackage{}, errors.New("its lockfile does not list it")
	}
	return locked, nil
}

func (p lockedPackage) needs(name string) bool {
	return p.Dependencies[name] != "" || p.PeerDependencies[name] != ""
}
