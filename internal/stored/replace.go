package stored

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace replaces a file whole, so a failed write leaves the old one. It makes the file's
// folder, and writes through a symbolic link.
func Replace(path string, write func(io.Writer) error) error {
	target := behindLinks(path)
	draft, err := draftOf(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	if err = errors.Join(write(draft), draft.Chmod(0o644), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return cannotWrite(path, err)
	}
	return nil
}

// CheckWritable finds out, before a long run, whether Replace will work.
func CheckWritable(path string) error {
	draft, err := draftOf(behindLinks(path))
	if err != nil {
		return cannotWrite(path, err)
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func behindLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func draftOf(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.CreateTemp(filepath.Dir(path), ".conform-report-")
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
}

func withoutPath(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
