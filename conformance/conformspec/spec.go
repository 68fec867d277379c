package conformspec

import (
	"context"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/conform/conform/conformance/conformtest"
	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// Options configures a run, as for a plain Go test.
type Options = conformtest.Options

// Gate holds a run to a baseline and to requirements, as for a plain Go test.
type Gate = conformtest.Gate

// ItIsCertified adds a spec that runs the catalogue on a channel in this process. It is one
// spec, so Ginkgo's filters keep all of it or none. A crash drops a channel and makes another,
// so each needs an HTTP transport of its own.
func ItIsCertified[C lifecycle.Channel](newChannel func() C, options Options, decorators ...any) bool {
	text := "is certified by conform"
	if options.Focus != nil {
		text = "passes conform's cases that match " + options.Focus.String()
	}
	return ginkgo.It(text, decorators, ginkgo.Offset(1), func(ctx context.Context) {
		Certify(ctx, crashsim.InProcess(func() lifecycle.Channel { return newChannel() }), options)
	})
}

// Certify runs the catalogue on any subject from inside a spec, which fails unless it passes.
func Certify(ctx context.Context, subject crashsim.Subject, options Options) *reports.Report {
	ginkgo.GinkgoHelper()
	report, err := conformtest.Run(ctx, subject, options)
	if err != nil {
		ginkgo.Fail(reports.Printable(err.Error()))
	}
	var text strings.Builder
	_ = reports.WriteTerminal(&text, report, false) // A Builder never fails.
	if report.Verdict != reports.Certified {
		ginkgo.Fail("\n" + text.String())
	}
	ginkgo.GinkgoWriter.Print(text.String())
	return report
}
