// Package needs lets a test say what it cannot run without. Start at [Program].
package needs

import (
	"fmt"
	"os"
	"os/exec"
)

// T is the part of testing.T, and of GinkgoT(), that this package uses.
type T interface {
	Helper()
	Skip(args ...any)
	Fatal(args ...any)
}

// Program skips the test, loudly, unless the program is on PATH. In CI it fails
// the test instead.
func Program(t T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatal(name, " is not on PATH, and no test may skip in CI")
	}
	fmt.Fprintf(os.Stderr, "SKIPPED: a test needs %s, which is not on PATH\n", name)
	t.Skip("needs ", name)
}
