package launcher

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/examples"
	"github.com/conform/conform/launcher/internal/npm"
)

// protocolInCheckout is how the JavaScript example reaches the package that a copy has beside it.
const protocolInCheckout = "../../launcher/internal/npm/js/protocol/"

// Scaffold writes a small working adapter into dir, and lists its files. Language is
// go, js or python. If one of the files exists, it writes none.
func Scaffold(language, dir string) ([]string, error) {
	files, err := starterFiles(language)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	if taken := takenIn(dir, names); len(taken) > 0 {
		return nil, fmt.Errorf("%s already has %s, so nothing is written: name a new folder, as in `conform init --lang %s my-adapter`",
			dir, strings.Join(taken, ", "), language)
	}
	var written []string
	for _, name := range names {
		target := filepath.Join(dir, name)
		if err := writeNew(target, files[name]); err != nil {
			for _, file := range written {
				_ = os.Remove(file)
			}
			return nil, fmt.Errorf("%w: name a folder that can be written", err)
		}
		written = append(written, target)
	}
	return written, nil
}

func starterFiles(language string) (map[string][]byte, error) {
	files := map[string][]byte{}
	add := func(from fs.FS, pattern, folder string) {
		// Reading what is embedded cannot fail.
		names, _ := fs.Glob(from, pattern)
		for _, name := range names {
			content, _ := fs.ReadFile(from, name)
			files[path.Join(folder, path.Base(name))] = bytes.ReplaceAll(content, []byte(protocolInCheckout), []byte("./protocol/"))
		}
	}
	switch language {
	case "go":
		files["go.mod"] = []byte("module adapter\n\ngo 1.22\n")
	case "js":
		add(npm.ProtocolFiles(), "*.mjs", "protocol")
	case "python":
	default:
		return nil, fmt.Errorf("there is no starter in %q: the languages are go, js and python", language)
	}
	add(examples.Files, language+"/*", "")
	return files, nil
}

// takenIn counts a manifest under any of its names, since a folder may have only one.
func takenIn(dir string, names []string) (taken []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isManifest(entry) && entry.Name() != manifestName {
			taken = append(taken, entry.Name())
		}
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			taken = append(taken, name)
		}
	}
	return taken
}

func writeNew(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
