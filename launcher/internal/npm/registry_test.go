package npm_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"

	"github.com/conform/conform/internal/needs"
)

// registry stands in for npm. It has one package, "adapter", at 1.2.3.
type registry struct {
	dependency, source string
	// framework is the source of each of Chat SDK's own packages.
	framework string
	// before runs ahead of each npm command, to resolve or to download, and may fail it.
	before func(step string) error
	// packages is where conform caches what it installs.
	packages string

	mu    sync.Mutex
	calls [][]string
}

// newRegistry also gives the spec an empty cache.
func newRegistry() *registry {
	needs.Program(GinkgoT(), "node")
	needs.Program(GinkgoT(), "npm")
	home := GinkgoT().TempDir()
	GinkgoT().Setenv("HOME", home)
	GinkgoT().Setenv("XDG_CACHE_HOME", home)
	cache, _ := os.UserCacheDir()
	return &registry{
		dependency: "chat",
		source:     "export const createSlackAdapter = () => ({});",
		framework:  "export class Chat {}; export function stringifyMarkdown() {}; export function createMemoryState() {}",
		before:     func(string) error { return nil },
		packages:   filepath.Join(cache, "conform", "npm", "installs"),
	}
}

func (r *registry) run(ctx context.Context, dir string, args ...string) error {
	if args[0] != "npm" {
		return runCommand(ctx, dir, args...)
	}
	r.mu.Lock()
	r.calls = append(r.calls, args)
	r.mu.Unlock()
	step := "download"
	if slices.Contains(args, "--package-lock-only") {
		step = "resolve"
	}
	if err := r.before(step); err != nil {
		return err
	}
	manifest := fmt.Sprintf(`{"name": "adapter", "version": "1.2.3", "type": "module", "main": "index.js", "dependencies": {%q: "4"}}`, r.dependency)
	write(filepath.Join(dir, "package-lock.json"), `{"packages": {"node_modules/adapter": `+manifest+`}}`)
	if step == "download" {
		write(filepath.Join(dir, "node_modules", "adapter", "package.json"), manifest)
		write(filepath.Join(dir, "node_modules", "adapter", "index.js"), r.source)
		for _, name := range []string{"chat", "@chat-adapter/state-memory"} {
			write(filepath.Join(dir, "node_modules", name, "package.json"), `{"version": "4.0.0", "exports": {".": {"import": "./index.mjs"}}}`)
			write(filepath.Join(dir, "node_modules", name, "index.mjs"), r.framework)
		}
	}
	return nil
}

func (r *registry) cached() (names []string) {
	entries, _ := os.ReadDir(r.packages)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
