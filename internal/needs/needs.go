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
	if _, err := exec.LookPath(name); err != nil {
		lacks(t, name, "which is not on PATH")
	}
}

// Namespace is Program for user and mount namespaces, in which any user may mount a small disk.
func Namespace(t T) {
	t.Helper()
	if err := exec.Command("unshare", "-rm", "true").Run(); err != nil {
		lacks(t, "unshare -rm", "which does not work here")
	}
}

func lacks(t T, what, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal("a test needs ", what, ", ", why, ", and no test may skip in CI")
	}
	fmt.Fprintf(os.Stderr, "SKIPPED: a test needs %s, %s\n", what, why)
	t.Skip("needs ", what)
}
