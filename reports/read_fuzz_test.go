package reports_test

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/conform/conform/internal/jsonfuzz"
	"github.com/conform/conform/reports"
)

// FuzzReport checks that a report which is accepted can be drawn in every way: as JUnit that
// parses, and on a terminal with no escape sequence of its own.
func FuzzReport(f *testing.F) {
	path := filepath.Join(f.TempDir(), "report.json")
	jsonfuzz.Fuzz(f, func(t *testing.T, file string) {
		g := NewWithT(t)
		g.Expect(os.WriteFile(path, []byte(file), 0o600)).To(Succeed())
		report, err := reports.ReadFile(path)
		if err != nil {
			return
		}
		var screen, junit bytes.Buffer
		g.Expect(reports.WriteTerminal(&screen, report, false)).To(Succeed())
		g.Expect(reports.WriteMatrixTerminal(&screen, []*reports.Report{report}, false)).To(Succeed())
		if report.Parity != nil {
			g.Expect(reports.WriteParity(&screen, report, false)).To(Succeed())
		}
		g.Expect(screen.String()).NotTo(ContainSubstring("\x1b"))
		g.Expect(reports.WriteJUnit(&junit, report)).To(Succeed())
		g.Expect(xml.Unmarshal(junit.Bytes(), new(any))).To(Succeed())
		for _, write := range []reports.Format{reports.WriteMarkdown, reports.WriteHTML, reports.WriteAnnotations, reports.WriteJSON} {
			g.Expect(write(io.Discard, report)).To(Succeed())
		}
	}, "testdata/format-1.json", "testdata/broken.json")
}
