package npm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

func (f framework) checkNode(ctx context.Context) error {
	mend := fmt.Sprintf("install Node.js %d or later, such as with `nvm install %[1]d`", f.oldestNode)
	output, err := exec.CommandContext(ctx, "node", "--version").Output()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("this adapter needs Node.js, and node is not on PATH: %s", mend)
	case err != nil:
		return fmt.Errorf("node --version failed (%w): %s", err, mend)
	}
	version := strings.TrimSpace(string(output))
	var major int
	if _, err := fmt.Sscanf(version, "v%d", &major); err != nil || major < f.oldestNode {
		return fmt.Errorf("the node on PATH is too old for %s, at version %q: %s", f.title, version, mend)
	}
	return nil
}
