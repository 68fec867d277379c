package launcher

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/gomega"
)

// FuzzManifest checks that a mistake names a line, that a config is JSON, and that line ends change nothing.
func FuzzManifest(f *testing.F) {
	f.Add(tidy)
	f.Add("container: {image: a, command: [b, 'c']}\nrequire: [exactly-once]\ncapabilities:\n  text: {markdown: false}\nconfig:\n  a: |\n    b\n  c: [1.5, ~, \"\\n\"] # d\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return
		}
		g := NewWithT(t)
		var m, fromWindows manifest
		wrong := m.parse(text)
		g.Expect(fromWindows.parse(strings.ReplaceAll(text, "\n", "\r\n"))).To(Equal(wrong))
		if wrong != nil {
			g.Expect(wrong.line).To(BeNumerically(">=", 1))
			return
		}
		g.Expect(m.config == nil || json.Valid(m.config)).To(BeTrue(), "the config is %s", m.config)
		g.Expect([]any{fromWindows.command, fromWindows.env, fromWindows.config}).To(Equal([]any{m.command, m.env, m.config}))
	})
}
