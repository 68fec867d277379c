package needs

import (
	"fmt"
	"os"
)

// Engine skips the test, loudly, unless it runs under .ci/with-engine. Such a test wants an empty
// engine to itself, so it never uses the machine's. CI runs these tests in a step of their own.
func Engine(t T) {
	t.Helper()
	if os.Getenv("CONFORM_TEST_ENGINE") == "" {
		fmt.Fprintln(os.Stderr, "SKIPPED: a test needs a container engine of its own: see docs/containers.md")
		t.Skip("needs .ci/with-engine")
	}
}
