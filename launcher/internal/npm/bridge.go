package npm

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed js
var bridgeFiles embed.FS

// writeBridges copies bridgeFiles into root. It names the copy
// for its content, so that several versions of conform can share one cache.
func writeBridges(root string) (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(bridgeFiles, ".", func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		content, err := bridgeFiles.ReadFile(path)
		fmt.Fprintf(hash, "%s %d\n%s", path, len(content), content)
		return err
	})
	if err != nil {
		return "", err
	}
	entry := filepath.Join(root, fmt.Sprintf("%.8x", hash.Sum(nil)))
	if !exists(entry) {
		_, err = addEntry(root, func(staging string) (string, error) {
			if err := os.CopyFS(staging, bridgeFiles); err != nil {
				return "", unwritable(err)
			}
			return entry, nil
		})
	}
	return entry, err
}

// ProtocolFiles holds the package that serves the protocol from JavaScript.
func ProtocolFiles() fs.FS {
	files, _ := fs.Sub(bridgeFiles, "js/protocol")
	return files
}
