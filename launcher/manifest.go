package launcher

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/conform/conform/launcher/internal/program"
)

const (
	manifestName     = "conform.yaml"
	maxManifestBytes = 64 << 10
)

// manifest is a conform.yaml. The zero value stands for none.
type manifest struct {
	path           string
	platform       string
	build, command []string
	container      *program.Container
	containerAt    *token.Token
	// env holds NAME=value.
	env    []string
	config json.RawMessage
	// capabilities holds one object for each value that is set.
	capabilities []json.RawMessage
	require      []string
	// These are for a whole bot.
	prompt, webhook string
	files           map[string]string
}

func manifestOfFolder(folder, given string) (manifest, error) {
	switch info, err := os.Stat(folder); {
	case errors.Is(err, os.ErrNotExist):
		return manifest{}, fmt.Errorf("there is no folder %s: an adapter is a folder, npm:PACKAGE[@VERSION] or builtin:qa", folder)
	case err != nil:
		return manifest{}, err
	case !info.IsDir():
		return manifest{}, fmt.Errorf("%s is a file: name the folder that holds the adapter and its %s", folder, manifestName)
	case given != "":
		return readManifest(given)
	default:
		return findManifest(folder)
	}
}

// manifestWithoutFolder is for an adapter that conform starts by itself. The current
// folder's manifest counts, unless it is that of an adapter there.
func manifestWithoutFolder(given string) (manifest, error) {
	if given == "" {
		m, err := findManifest(".")
		if m.isOfFolder() {
			return manifest{}, nil
		}
		return m, err
	}
	m, err := readManifest(given)
	if m.isOfFolder() {
		return m, fmt.Errorf("%s: command, build and container are only for an adapter in a folder: remove them", given)
	}
	return m, err
}

func (m manifest) isOfFolder() bool {
	return m.command != nil || m.build != nil || m.container != nil || m.isOfBot()
}

func findManifest(folder string) (manifest, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return manifest{}, err
	}
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !isManifest(entry) })
	switch len(entries) {
	case 0:
		return manifest{}, nil
	case 1:
		return readManifest(filepath.Join(folder, entries[0].Name()))
	default:
		return manifest{}, fmt.Errorf("%s has both %s and %s: keep one", folder, entries[0].Name(), entries[1].Name())
	}
}

func isManifest(entry os.DirEntry) bool {
	return strings.EqualFold(entry.Name(), manifestName) || strings.EqualFold(entry.Name(), "conform.yml")
}

func readManifest(path string) (manifest, error) {
	file, err := os.Open(path)
	if err != nil {
		return manifest{}, fmt.Errorf("cannot read the manifest: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxManifestBytes+1))
	if err != nil {
		return manifest{}, fmt.Errorf("cannot read the manifest: %w", err)
	}
	if len(text) > maxManifestBytes {
		return manifest{}, fmt.Errorf("%s is larger than %d KiB: keep large settings in a file of the adapter's own", path, maxManifestBytes>>10)
	}
	m := manifest{path: path}
	if wrong := cmp.Or(m.parse(string(text)), m.containerConflict()); wrong != nil {
		return manifest{}, fmt.Errorf("%s:%w", path, wrong)
	}
	return m, nil
}
