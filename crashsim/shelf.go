package crashsim

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"

	fake "github.com/conform/conform/fakeplatforms"
)

// shelf keeps attachments on disk. Cases that send the same file share it, since
// writing it for each costs more than the rest of the case.
type shelf struct {
	folder
	mu sync.Mutex
}

// path is where a file is. It is written again if an adapter has removed it.
func (s *shelf) path(file fake.File) (string, error) {
	path := filepath.Join(s.root, fmt.Sprintf("file-%x-%x", crc32.ChecksumIEEE(file.Data), len(file.Data)), file.Name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(path, file.Data, 0o400); err != nil {
		// The next case must not take a part for the whole.
		_ = os.Remove(path)
		return "", err
	}
	return path, cmp.Or(s.share(path, 0o444), s.share(filepath.Dir(path), 0o777))
}
