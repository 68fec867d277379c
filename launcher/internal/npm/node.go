package npm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

const oldestNode = 20

func checkNode(ctx context.Context) error {
	output, err := exec.CommandContext(ctx, "node", "--version").Output()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("an npm adapter needs Node.js, and node is not on PATH: install Node.js %d or later", oldestNode)
	case err != nil:
		return fmt.Errorf("node --version failed (%w): install Node.js %d or later", err, oldestNode)
	}
	version := strings.TrimSpace(string(output))
	var major int
	if _, err := fmt.Sscanf(version, "v%d", &major); err != nil || major < oldestNode {
		return fmt.Errorf("the node on PATH is version %q: install Node.js %d or later", version, oldestNode)
	}
	return nil
}
