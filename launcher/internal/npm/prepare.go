package npm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// Prepare installs spec, which is PACKAGE[@VERSION], unless that exact version is
// cached, and returns the command that serves it on stdin and stdout. It calls
// run for each set-up command, and expects its error to hold the last of the
// command's output.
func Prepare(ctx context.Context, spec string, run func(ctx context.Context, dir string, args ...string) error) (command []string, err error) {
	wanted, err := parseSpec(spec)
	if err != nil {
		return nil, err
	}
	if err := checkNode(ctx); err != nil {
		return nil, err
	}
	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no cache folder to install %s into: %w; set HOME", spec, err)
	}
	cache := filepath.Join(userCache, "conform", "npm")

	bridge, err := writeBridge(filepath.Join(cache, "bridges"))
	if err != nil {
		return nil, err
	}
	installed, err := installer{filepath.Join(cache, "packages"), bridge, run}.install(ctx, wanted)
	if err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, err
	}
	return bridge.command(installed, wanted.name), nil
}
