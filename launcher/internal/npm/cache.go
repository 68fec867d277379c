package npm

import (
	"fmt"
	"os"
	"path/filepath"
)

// addEntry has fill write a temporary folder in root, and renames that to the
// path that fill returns. So an entry of the cache is whole or absent, and of
// two runs that make the same one, the first to finish wins.
func addEntry(root string, fill func(staging string) (entry string, err error)) (string, error) {
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", unwritable(err)
	}
	staging, err := os.MkdirTemp(root, ".partial-")
	if err != nil {
		return "", unwritable(err)
	}
	defer os.RemoveAll(staging)

	entry, err := fill(staging)
	if err != nil {
		return "", err
	}
	if err := os.Rename(staging, entry); err != nil && !exists(entry) {
		return "", unwritable(err)
	}
	return entry, nil
}

func exists(entry string) bool {
	_, err := os.Stat(entry)
	return err == nil
}

func writeFile(dir, name string, content []byte) error {
	if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
		return unwritable(err)
	}
	return nil
}

func unwritable(err error) error {
	return fmt.Errorf("the cache cannot be written: %w; make that folder writable, or free some space", err)
}
