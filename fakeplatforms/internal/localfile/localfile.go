// Package localfile reads the file that a client names by its path, for platforms that run on the
// client's own machine.
package localfile

import (
	"errors"
	"mime"
	"os"
	"path/filepath"

	fake "github.com/conform/conform/fakeplatforms"
)

// Read refuses what is no regular file, or is larger than a request may be.
func Read(path string) (fake.File, error) {
	if info, err := os.Stat(path); err != nil {
		return fake.File{}, err
	} else if !info.Mode().IsRegular() || info.Size() > fake.MaxBodyBytes {
		return fake.File{}, errors.New(path + " is no regular file, or is too large")
	}
	data, err := os.ReadFile(path)
	return fake.File{Name: filepath.Base(path), MimeType: mime.TypeByExtension(filepath.Ext(path)), Data: data}, err
}
