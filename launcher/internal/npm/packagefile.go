package npm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// packageFile is a package.json, or what a lockfile repeats of one.
type packageFile struct {
	Name, Version, Main            string
	Exports                        any
	Scripts                        struct{ Build string }
	Dependencies, PeerDependencies map[string]string
	OpenClaw                       struct {
		Channel                       struct{ ID string }
		Extensions, RuntimeExtensions []string
	}
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), into); err != nil {
		return fmt.Errorf("%s is not valid: %w", path, err)
	}
	return nil
}

func readPackage(dir string) (p packageFile, err error) {
	err = readJSON(filepath.Join(dir, "package.json"), &p)
	return p, err
}

func readLocked(dir, name string) (packageFile, error) {
	var lockfile struct{ Packages map[string]packageFile }
	if err := readJSON(filepath.Join(dir, "package-lock.json"), &lockfile); err != nil {
		return packageFile{}, err
	}
	locked := lockfile.Packages["node_modules/"+name]
	if locked.Version == "" {
		return packageFile{}, errors.New("its lockfile does not list it")
	}
	return locked, nil
}

func (p packageFile) needs(name string) bool {
	return p.Dependencies[name] != "" || p.PeerDependencies[name] != ""
}

// entry is the file that a host imports, if the package names one.
func (p packageFile) entry() string {
	if named := slices.Concat(p.OpenClaw.RuntimeExtensions, p.OpenClaw.Extensions); len(named) > 0 {
		return named[0]
	}
	return cmp.Or(exported(p.Exports), p.Main)
}

func exported(exports any) string {
	conditions, nested := exports.(map[string]any)
	if !nested {
		file, _ := exports.(string)
		return file
	}
	return cmp.Or(exported(conditions["."]), exported(conditions["node"]), exported(conditions["import"]), exported(conditions["default"]))
}

func moduleDir(root, name string) string { return filepath.Join(root, "node_modules", name) }

// findModule looks where Node.js would, for an import from dir. It gives "" if none is there.
func findModule(dir, name string) string {
	for ; !exists(moduleDir(dir, name)); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return moduleDir(dir, name)
}

// linkModule makes the package in target resolve from root.
func linkModule(root, name, target string) error {
	link := moduleDir(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link)); err != nil {
		return unwritable(err)
	}
	return nil
}
