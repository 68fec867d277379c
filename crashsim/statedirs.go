package crashsim

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// untouched is the time of a folder in which nothing has been made.
var untouched = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// stateDirs makes the accounts' folders. Making and removing one costs a third of a small
// case, so one that an adapter has not used can be handed out again.
type stateDirs struct {
	folder

	mu    sync.Mutex
	spare []string
}

// take gives an empty folder, which is new unless reuse is set.
func (d *stateDirs) take(name string, reuse bool) (string, error) {
	d.mu.Lock()
	if last := len(d.spare) - 1; reuse && last >= 0 {
		defer d.mu.Unlock()
		path := d.spare[last]
		d.spare = d.spare[:last]
		return path, nil
	}
	d.mu.Unlock()
	path := filepath.Join(d.root, name)
	if err := cmp.Or(os.Mkdir(path, 0o700), d.share(path, 0o777)); err != nil || !reuse {
		return path, err
	}
	return path, os.Chtimes(path, untouched, untouched)
}

func (d *stateDirs) giveBack(path string, reuse bool) {
	if reuse {
		info, err := os.Stat(path)
		reuse = err == nil && info.ModTime().Equal(untouched)
	}
	if !reuse {
		// The runner's folder is removed whole in the end.
		_ = os.RemoveAll(path)
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.spare = append(d.spare, path)
}
