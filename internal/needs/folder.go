package needs

import (
	"fmt"
	"os"
)

// Folder gives the folder that an environment variable names, and skips the test, loudly, if it is
// not set. It is for programs that are too slow to install in CI; page says how to get them.
func Folder(t T, variable, page string) string {
	t.Helper()
	folder := os.Getenv(variable)
	if folder == "" {
		fmt.Fprintf(os.Stderr, "SKIPPED: a test needs %s to name a folder of programs: see %s\n", variable, page)
		t.Skip("needs ", variable)
	}
	return folder
}
