package reports

import (
	"fmt"
	"slices"

	"github.com/conform/conform/internal/stored"
)

var reportFile = stored.Format{
	Name: "report", Remedy: "write it again with --report FILE.json",
	VersionField: "schemaVersion", Newest: SchemaVersion, MaxMiB: 256,
}

// ReadFile reads a JSON report, of this release or an earlier one.
func ReadFile(path string) (*Report, error) {
	var report Report
	if err := reportFile.Read(path, &report); err != nil {
		return nil, err
	}
	if !slices.Contains([]Verdict{Certified, Broken, NoVerdict}, report.Verdict) {
		return nil, reportFile.Unreadable(path, fmt.Errorf("%q is no verdict of conform's: %s", report.Verdict, reportFile.Remedy))
	}
	return &report, nil
}
