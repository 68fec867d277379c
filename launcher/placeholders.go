package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var placeholder = regexp.MustCompile(`\$\{CONFORM_\w*\}`)

// placeholders fills each ${CONFORM_NAME} in a bot's words, variables and files. Any other $ stays
// as it is, for a shell or the bot to read.
type placeholders struct {
	values map[string]string
	// err names one that has no value.
	err error
}

func (p *placeholders) fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		value, known := p.values[strings.Trim(found, "${}")]
		if !known {
			p.err = fmt.Errorf("there is no placeholder %s on this platform: choose from %s", found, strings.Join(slices.Sorted(maps.Keys(p.values)), ", "))
		}
		return value
	})
}

func (p *placeholders) fillEach(texts []string) (filled []string) {
	for _, text := range texts {
		filled = append(filled, p.fill(text))
	}
	return filled
}

func (p *placeholders) variables() (env []string) {
	for name, value := range p.values {
		env = append(env, name+"="+value)
	}
	return env
}

// writeFiles leaves a file that is there, since the bot may have changed it before a kill.
func (p *placeholders) writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(p.fill(text)), 0o600)); err != nil {
			return fmt.Errorf("cannot write the bot's file %s: %w", name, err)
		}
	}
	return nil
}
