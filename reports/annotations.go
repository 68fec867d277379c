package reports

import (
	"fmt"
	"io"
	"strings"
)

// GitHub shows only so many annotations of each kind for a step, and so much of each.
const (
	annotationsOfAKind = 10
	annotationBytes    = 4000
	titleBytes         = 200
)

var (
	annotationKinds = map[Level]string{Remark: "notice", Warning: "warning", Doubt: "error", Failure: "error"}
	escapeMessage   = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty  = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteAnnotations writes a report's [Notices] as workflow commands, one a line, which GitHub
// Actions shows as annotations.
func WriteAnnotations(w io.Writer, report *Report) error {
	var out strings.Builder
	written := map[string]int{}
	for _, n := range Notices(report) {
		kind := annotationKinds[n.Level]
		if written[kind]++; written[kind] <= annotationsOfAKind {
			title := clip(n.Title, titleBytes/2) + " (" + clip(oneLine(subjectOf(report)), titleBytes/2) + ")"
			fmt.Fprintf(&out, "::%s title=%s::%s\n", kind, escapeProperty.Replace(title), escapeMessage.Replace(clip(n.Text, annotationBytes)))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// subjectOf names what was run, with no version, so that the name lasts from run to run.
func subjectOf(report *Report) string {
	return report.Certificate.Adapter + " on " + report.Certificate.Platform
}

// clip cuts long text in its middle, since a finding ends with what to do.
func clip(text string, bytes int) string {
	const gap = " … "
	if len(text) <= bytes {
		return text
	}
	half := (bytes - len(gap)) / 2
	return strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], "")
}
