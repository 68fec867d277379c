package crashsim

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/conform/conform/internal/disk"
)

// folder holds a runner's state folders and attachments.
type folder struct {
	root string
	// shared says that the adapter may run as another user.
	shared bool
	// full ends the run.
	full func(error)
}

func newFolder(subject Subject, parent string) (f folder, err error) {
	if housed, ok := subject.(Housed); ok {
		parent = cmp.Or(parent, housed.TempDir())
	}
	if confined, ok := subject.(Confined); ok && confined.SharedDir() != "" {
		parent, f.shared = confined.SharedDir(), true
	}
	// The adapter runs in another folder, so the paths that it is given must be absolute.
	if parent, err = filepath.Abs(cmp.Or(parent, os.TempDir())); err == nil {
		f.root, err = os.MkdirTemp(parent, "conform-cases-")
	}
	if err != nil {
		return f, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	return f, f.share(f.root, 0o777)
}

// watchRoom ends the run on a full disk, where an adapter may fail through no fault of its own.
func (f folder) watchRoom() {
	if err := disk.CheckTemp(f.root); err != nil {
		f.full(err)
	}
}

// share gives the adapter's user the rights that ours has. A mode at creation would be cut by the umask.
func (f folder) share(path string, mode os.FileMode) error {
	if !f.shared {
		return nil
	}
	return os.Chmod(path, mode)
}
