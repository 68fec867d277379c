package reports_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/reports"
)

var _ = Describe("ReadFile", func() {
	read := func(text string) (*reports.Report, error) {
		path := filepath.Join(GinkgoT().TempDir(), "report.json")
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return reports.ReadFile(path)
	}

	It("opens a report of the first release", func() {
		Expect(reports.ReadFile("testdata/format-1.json")).To(HaveField("Verdict", reports.Broken))
	})

	It("gives back what was written, after PowerShell has saved it and a later release has added a field", func() {
		text := strings.Replace(strings.ReplaceAll(asJSON(broken()), "\n", "\r\n"), "{", `{"later": true,`, 1)
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		Expect(err).NotTo(HaveOccurred())
		Expect(read(saved)).To(Equal(broken()))
	})

	DescribeTable("says what is wrong with a file that",
		func(text, message string) { Expect(read(text)).Error().To(MatchError(ContainSubstring(message))) },
		Entry("is empty", "\n", "it is empty: write it again"),
		Entry("is cut short", "{\"schemaVersion\": 1, \"verdict\": \"bro\n", "it is cut short"),
		Entry("has merge markers", "{\r\n<<<<<<< ours\r\n", "line 2 has a merge marker"),
		Entry("is newer", `{"schemaVersion": 2, "verdict": {}}`, "newer format 2, and this conform reads up to 1"),
		Entry("is other JSON", `[1]`, "it is not a report of conform's"),
		Entry("is another rendering", `<?xml version="1.0"?>`, "line 1 is not JSON"),
		Entry("has no verdict", `{"schemaVersion": 1}`, `"" is no verdict`),
	)
})
