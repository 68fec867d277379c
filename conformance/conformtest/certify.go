package conformtest

import (
	"testing"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// Certify runs the catalogue on a channel in this process, and fails the test unless it passes.
// A crash drops a channel and makes another, so each needs an HTTP transport of its own.
func Certify[C lifecycle.Channel](t *testing.T, newChannel func() C, options Options) *reports.Report {
	t.Helper()
	return CertifySubject(t, crashsim.InProcess(func() lifecycle.Channel { return newChannel() }), options)
}

// CertifySubject is [Certify] for any subject, such as a child process from package launcher.
// Each cause of failure is a subtest.
func CertifySubject(t *testing.T, subject crashsim.Subject, options Options) *reports.Report {
	t.Helper()
	report, err := Run(t.Context(), subject, options)
	if err != nil {
		t.Fatal(reports.Printable(err.Error()))
	}
	for _, notice := range reports.Notices(report) {
		t.Run(notice.Title, func(t *testing.T) {
			t.Helper()
			if notice.Fails() {
				t.Error("\n" + notice.Text)
			} else {
				t.Skip("\n" + notice.Text)
			}
		})
	}
	// The test itself bears the verdict, since -run can leave out any subtest.
	t.Log("\n" + reports.Conclusion(report))
	if report.Verdict != reports.Certified {
		t.Fail()
	}
	return report
}
