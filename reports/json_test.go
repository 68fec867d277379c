package reports_test

import (
	"encoding/json"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/reports"
)

func asJSON(report *reports.Report) string {
	GinkgoHelper()
	var out strings.Builder
	Expect(reports.WriteJSON(&out, report)).To(Succeed())
	return out.String()
}

// expectKept checks that got holds all that want does. It may have more fields.
func expectKept(path string, got, want any) {
	GinkgoHelper()
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			Expect(got).To(HaveKey(key), path)
			expectKept(path+"."+key, got.(map[string]any)[key], value)
		}
	case []any:
		Expect(got).To(HaveLen(len(want)), path)
		for i, value := range want {
			expectKept(path+"[]", got.([]any)[i], value)
		}
	default:
		Expect(got).To(Equal(want), path)
	}
}

var _ = Describe("The JSON report", func() {
	It("is indented, with its text as it was written", func() {
		expectGolden("broken.json", asJSON(broken()))
	})

	// People keep their reports, so -update leaves this file alone, and so must you.
	It("still reads the whole of a report in format 1", func() {
		stored, err := os.ReadFile("testdata/format-1.json")
		Expect(err).NotTo(HaveOccurred())
		var report reports.Report
		var got, want any
		Expect(json.Unmarshal(stored, &report)).To(Succeed())
		Expect(json.Unmarshal(stored, &want)).To(Succeed())
		Expect(json.Unmarshal([]byte(asJSON(&report)), &got)).To(Succeed())
		Expect(report.SchemaVersion).To(Equal(1))
		expectKept("report", got, want)
	})
})
