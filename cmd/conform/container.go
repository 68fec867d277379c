package main

import (
	"os"

	"github.com/conform/conform/launcher"
	"github.com/conform/conform/launcher/container"
)

// containers does without the reaper of testcontainers unless it is asked for. That would
// be pulled from Docker Hub and given the engine's socket, and conform cleans up by itself.
func containers() launcher.Containers {
	const withoutReaper = "TESTCONTAINERS_RYUK_DISABLED"
	if os.Getenv(withoutReaper) == "" {
		_ = os.Setenv(withoutReaper, "true")
	}
	return container.Engine
}
