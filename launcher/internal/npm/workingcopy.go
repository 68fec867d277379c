package npm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoPackage says that a folder holds no package that a bridge serves.
var ErrNoPackage = errors.New("the folder holds no Chat SDK adapter or OpenClaw channel plugin")

// WorkingCopy serves the package in folder, with the framework that is installed
// for it. It writes nothing there. Scratch must last as long as the bridge is used.
func WorkingCopy(ctx context.Context, folder, scratch, platform string, run Run) (Bridge, error) {
	p, err := readPackage(folder)
	if errors.Is(err, os.ErrNotExist) {
		return Bridge{}, ErrNoPackage
	} else if err != nil {
		return Bridge{}, err
	}
	f, ok := p.framework()
	if !ok {
		return Bridge{}, ErrNoPackage
	}
	if err := f.checkNode(ctx); err != nil {
		return Bridge{}, err
	}
	// Node.js resolves imports from a file's real path.
	dir, err := filepath.Abs(folder)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return Bridge{}, err
	}
	if err := p.checkReady(dir, f); err != nil {
		return Bridge{}, fmt.Errorf("%s is not ready: %w", folder, err)
	}
	i, err := newInstaller(run)
	if err != nil {
		return Bridge{}, err
	}
	root := dir
	if f == chatSDK && findModule(dir, memoryState) == "" {
		root = filepath.Join(scratch, "framework")
		if err := i.lendState(ctx, root, findModule(dir, f.core)); err != nil {
			return Bridge{}, err
		}
	}
	return i.bridge(f, root, dir, p, platform)
}

func (p packageFile) checkReady(dir string, f framework) error {
	manager := packageManager(dir)
	for _, name := range slices.Sorted(maps.Keys(p.Dependencies)) {
		if findModule(dir, name) == "" {
			return fmt.Errorf("its dependency %s is not installed. Run `%s install` there", name, manager)
		}
	}
	if findModule(dir, f.core) == "" {
		return fmt.Errorf("%s is not installed for it. Run `%s add -D %[1]s` there", f.core, manager)
	}
	entry := p.entry()
	extension := filepath.Ext(entry)
	switch built := filepath.Join(dir, entry); {
	case extension == "":
		// Node.js has several guesses for it, and the bridge says if all fail.
		return nil
	case extension != ".ts" && extension != ".mts":
		if exists(built) {
			return nil
		}
	case f == openClaw && exists(filepath.Join(dir, "dist", strings.TrimSuffix(entry, extension)+".js")):
		return nil
	case f == chatSDK:
		return fmt.Errorf("its entry %s is TypeScript. Build it, such as with `npx tsc`, and name the output in package.json", entry)
	}
	if p.Scripts.Build == "" {
		return fmt.Errorf("its entry %s is not built, and it has no build script. Build it, such as with `npx tsc --outDir dist`", entry)
	}
	return fmt.Errorf("its entry %s is not built. Run `%s run build` there", entry, manager)
}

// packageManager goes by the nearest lockfile, which a workspace keeps at its top.
func packageManager(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, m := range [][2]string{{"package-lock.json", "npm"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}} {
			if exists(filepath.Join(dir, m[0])) {
				return m[1]
			}
		}
	}
	return "npm"
}

// lendState makes a root with the adapter's own chat and a cached store, since an
// adapter has no reason to depend on a store.
func (i installer) lendState(ctx context.Context, root, chat string) error {
	p, err := readPackage(chat)
	if err != nil {
		return err
	}
	// The note keeps later runs off the network.
	note := filepath.Join(i.cache, "states", filepath.Base(p.Version))
	cached, _ := os.ReadFile(note)
	state := string(cached)
	if !exists(state) {
		if state, err = i.install(ctx, stateFor(p.Version), nil); err != nil {
			return err
		}
		_ = os.MkdirAll(filepath.Dir(note), 0o755)
		_ = os.WriteFile(note, []byte(state), 0o644)
	}
	return errors.Join(linkModule(root, chatSDK.core, chat), linkModule(root, memoryState, moduleDir(state, memoryState)))
}
