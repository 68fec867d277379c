package stored

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/conform/conform/internal/disk"
)

// Replace replaces a file whole, so a failed write leaves the old one. It makes the file's
// folder, and writes through a symbolic link.
func Replace(path string, write func(io.Writer) error) error {
	target := behindLinks(path)
	draft, err := draftOf(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	// The buffer remembers a failed write, whether or not write passes that on.
	buffer := bufio.NewWriter(draft)
	if err = cmp.Or(write(buffer), buffer.Flush(), draft.Chmod(0o644), draft.Sync(), draft.Close()); err == nil {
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
	if err := cmp.Or(draft.Close(), os.Remove(draft.Name()), disk.CheckOutput(filepath.Dir(draft.Name()))); err != nil {
		return cannotWrite(path, err)
	}
	return nil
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
	// The rename would put a file in the place of a device or a pipe.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is no regular file")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
