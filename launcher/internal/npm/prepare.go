package npm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Run runs a command to its end. Its error holds the last of the command's output.
type Run func(ctx context.Context, dir string, args ...string) error

// Bridge serves one package on stdin and stdout.
type Bridge struct {
	// Command only loads the package if --check is added, and says why if it cannot.
	Command []string
	// Env holds the NAME=value that the command needs.
	Env []string
	// Platform is empty if only loading the package will tell.
	Platform string
}

// Install fetches spec, which is PACKAGE[@VERSION], unless that exact version is
// cached. Platform may be empty, except for openclaw itself, where it picks the plugin.
func Install(ctx context.Context, spec, platform string, run Run) (Bridge, error) {
	wanted, err := parseSpec(spec)
	if err != nil {
		return Bridge{}, err
	}
	if wanted.name == openClaw.core && platform == "" {
		return Bridge{}, fmt.Errorf("openclaw holds several plugins, so name a platform: `conform run npm:%s --platform telegram`", spec)
	}
	likely, known := likelyFramework(wanted.name, packageFile{})
	if !known {
		likely = chatSDK
	}
	if err := likely.checkNode(ctx); err != nil {
		return Bridge{}, err
	}
	i, err := newInstaller(run)
	if err != nil {
		return Bridge{}, err
	}
	root, err := i.install(ctx, wanted, i.addFramework)
	if err != nil {
		return Bridge{}, err
	}
	dir := moduleDir(root, wanted.name)
	if wanted.name == openClaw.core {
		if dir = filepath.Join(dir, "dist", "extensions", platform); !exists(dir) {
			return Bridge{}, fmt.Errorf("openclaw holds no plugin for %s: try `conform run npm:@openclaw/%[1]s`", platform)
		}
	}
	p, err := readPackage(dir)
	if err != nil {
		return Bridge{}, errors.Join(err, fmt.Errorf("the install is damaged: remove %s, and run again", root))
	}
	f, ok := p.framework()
	if !ok {
		return Bridge{}, notAnAdapter(spec)
	}
	if err := f.checkNode(ctx); err != nil {
		return Bridge{}, err
	}
	return i.bridge(f, root, dir, p, platform)
}

func notAnAdapter(spec string) error {
	return fmt.Errorf("%s is not a Chat SDK adapter or an OpenClaw channel plugin: name one, as in "+
		"`conform run npm:@chat-adapter/slack` or `conform run npm:@openclaw/slack`", spec)
}

// platformOfChannel holds the channels that OpenClaw names otherwise than conform does.
var platformOfChannel = map[string]string{"msteams": "teams", "zalouser": "zalo-personal"}

func (i installer) bridge(f framework, root, dir string, p packageFile, platform string) (Bridge, error) {
	scripts, err := writeBridges(filepath.Join(i.cache, "bridges"))
	if err != nil {
		return Bridge{}, err
	}
	compiled := filepath.Join(i.cache, "compiled")
	if err := os.MkdirAll(compiled, 0o755); err != nil {
		return Bridge{}, unwritable(err)
	}
	if platform == "" {
		channel := strings.ToLower(p.OpenClaw.Channel.ID)
		platform = cmp.Or(platformOfChannel[channel], channel)
	}
	b := Bridge{
		Command:  []string{"node", filepath.Join(scripts, "js", f.bridge, "main.mjs"), root, dir},
		Env:      append(confinedBy(scripts), "CONFORM_CACHE_DIR="+compiled),
		Platform: platform,
	}
	if platform != "" {
		b.Env = append(b.Env, "CONFORM_PLATFORM="+platform)
	}
	return b, nil
}

// Confinement gives the variables that keep any Node.js program to loopback. It writes its scripts under dir.
func Confinement(dir string) ([]string, error) {
	scripts, err := writeBridges(filepath.Join(dir, "bridges"))
	return confinedBy(scripts), err
}

func confinedBy(scripts string) []string {
	return []string{
		// Worker threads and child processes inherit this, and so are confined too.
		"NODE_OPTIONS=--import=" + fileURL(filepath.Join(scripts, "js", "preload.mjs")),
		// A client that knows of a proxy takes other paths than it does in production.
		"NODE_USE_ENV_PROXY=0",
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
