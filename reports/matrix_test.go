package reports_test

import (
	"bytes"
	"io"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/conform/conform/reports"
)

type matrixWriter = func(io.Writer, []*reports.Report) error

func matrixFormat(path string) matrixWriter {
	GinkgoHelper()
	write, err := reports.MatrixFormatOf(path)
	Expect(err).NotTo(HaveOccurred())
	return write
}

func matrixOf(path string, runs ...*reports.Report) string {
	GinkgoHelper()
	write := func(w io.Writer, runs []*reports.Report) error { return reports.WriteMatrixTerminal(w, runs, false) }
	if !strings.HasSuffix(path, ".txt") {
		write = matrixFormat(path)
	}
	var out strings.Builder
	Expect(write(&out, runs)).To(Succeed())
	return out.String()
}

// channels has a row for each verdict and each readiness.
func channels() []*reports.Report {
	of := func(r *reports.Report, adapter, version, platform string) *reports.Report {
		r.Certificate.Adapter, r.Certificate.AdapterVersion, r.Certificate.Platform = adapter, version, platform
		return r
	}
	safe := comparedRun(reports.Certified, reports.Met)
	safe.Parity.Safe = true
	durable := comparedRun(reports.NoVerdict, reports.NotApplicable)
	durable.Parity.Conditions[0].State = reports.NotApplicable
	receiving := excusedRun()
	receiving.Certificate.Inbound = &reports.Inbound{AckPolicy: "immediate", Guarantee: reports.AtMostOnce}
	receiving.Certificate.Capabilities = []reports.Capability{
		{Name: "text.chunking", State: reports.StateNotDeclared}, {Name: "live.edit", State: reports.StateProven}, {Name: "receive", State: reports.StateProven},
	}
	focused := partial()
	focused.Certificate.Guarantee = reports.NotShown
	focused.Certificate.Capabilities = []reports.Capability{
		{Name: "attachments.upload", State: reports.StateNotDeclared}, {Name: "attachments.remoteUrl", State: reports.StateNotDeclared},
		{Name: "receive", State: reports.StateNotDeclared},
	}
	return []*reports.Report{
		certified(), of(safe, "pocket", "1.4.0", "slack"),
		of(broken(), "pocket", "1.3.0", "slack"), of(comparedRun(reports.Broken, reports.Unmet), "pocket", "1.3.0", "slack"),
		of(receiving, "courier", "", "telegram"), of(focused, "courier", "", "discord"), of(inconclusive(), "relay", "2", "matrix"),
		of(comparedRun(reports.Certified, reports.NotMeasured), "pigeon", "1", "matrix"), of(durable, "relay", "2", "matrix"),
	}
}

var _ = Describe("The matrix", func() {
	DescribeTable("joins each adapter's run and parity, whatever the order of the reports", func(name string) {
		reversed := channels()
		slices.Reverse(reversed)
		expectGolden(name, matrixOf(name, channels()...))
		Expect(matrixOf(name, reversed...)).To(Equal(matrixOf(name, channels()...)))
	}, Entry(nil, "matrix.txt"), Entry(nil, "matrix.md"), Entry(nil, "matrix.json"))

	It("refuses two runs of one adapter, rather than hide one", func() {
		Expect(matrixFormat("m.md")(io.Discard, []*reports.Report{certified(), broken()})).To(MatchError(ContainSubstring("pocket 1.4.0 on slack")))
	})

	It("does not take a comparison of two adapters for readiness", func() {
		compared := comparedRun(reports.Certified, reports.Met)
		compared.Parity.Safe, compared.Parity.Against = true, true
		Expect(matrixFormat("m.md")(io.Discard, []*reports.Report{certified(), compared})).To(MatchError(ContainSubstring("made with --against")))
	})

	It("names the formats that it has", func() {
		Expect(reports.MatrixFormatOf("matrix.xml")).Error().To(MatchError("the name must end in .html or .json or .md"))
	})

	It("keeps an adapter's name as text", func() {
		run := certified()
		run.Certificate.Adapter = trickery
		var page bytes.Buffer
		Expect(goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(matrixOf("m.md", run)), &page)).To(Succeed())

		Expect(page.String()).To(MatchRegexp(`<td><code>[^<]*&lt;img src=x&gt;[^<]*::warning::w</code></td>\s<td>slack</td>`))
		Expect(matrixOf("m.txt", run)).To(And(ContainSubstring(`\x1b[2J`), Not(ContainSubstring("\x1b"))))
	})
})
