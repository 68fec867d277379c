package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
)

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Skipped int         `xml:"skipped,attr"`
	Tests   []junitTest `xml:"testcase"`
}

type junitTest struct {
	Class   string `xml:"classname,attr"`
	Name    string `xml:"name,attr"`
	Outcome *junitOutcome
	Output  string `xml:"system-out,omitempty"`
}

// junitOutcome is the element, named by XMLName, of a test that did not pass.
type junitOutcome struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

const (
	junitFailure = "failure"
	junitError   = "error"
	junitSkipped = "skipped"
)

// WriteJUnit writes the report as JUnit XML: a test for the verdict, and one for each change,
// condition and case. Some test is red unless the verdict is Certified, and then none is.
func WriteJUnit(w io.Writer, report *Report) error {
	suite := junitSuite{Tests: withCaseTests(slices.Concat([]junitTest{verdictTest(report)}, gateTests(report), parityTests(report)), report)}
	suite.Name, suite.Time = oneLine(subjectOf(report)), fmt.Sprintf("%.3f", float64(report.Stats.DurationMs)/1000)
	// Jenkins takes a class's last dot for the end of its package.
	pack := strings.ReplaceAll(suite.Name, ".", "_")
	outcomes := map[string]int{}
	for i := range suite.Tests {
		test := &suite.Tests[i]
		test.Class, test.Name = pack+"."+oneLine(test.Class), oneLine(test.Name)
		if test.Outcome == nil {
			continue
		}
		if report.Verdict == Certified {
			test.Outcome.XMLName.Local = junitSkipped
		}
		outcomes[test.Outcome.XMLName.Local]++
	}
	suite.junitTotals.Tests = len(suite.Tests)
	suite.Failures, suite.Errors, suite.Skipped = outcomes[junitFailure], outcomes[junitError], outcomes[junitSkipped]

	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	_, began := io.WriteString(w, xml.Header)
	encoded := encoder.Encode(junitFile{junitTotals: suite.junitTotals, Suite: suite})
	_, ended := io.WriteString(w, "\n")
	return cmp.Or(began, encoded, ended)
}

func junitEnd(element, message, text string) *junitOutcome {
	return &junitOutcome{XMLName: xml.Name{Local: element}, Message: oneLine(message), Text: text}
}

// noticeTest fails as its notice does. GitLab shows an outcome's text, and not its message.
func noticeTest(class, name string, n Notice) junitTest {
	if element, red := map[Level]string{Failure: junitFailure, Doubt: junitError}[n.Level]; red {
		return junitTest{Class: class, Name: name, Outcome: junitEnd(element, n.Title, n.Text)}
	}
	return junitTest{Class: class, Name: name, Output: n.Text}
}

func verdictTest(report *Report) junitTest {
	verdict := verdictNotice(report)
	verdict.Title, verdict.Text = strings.Join(strings.Fields(verdict.Text), " "), Conclusion(report)
	return noticeTest("conform", "verdict", verdict)
}

func gateTests(report *Report) (tests []junitTest) {
	// GitLab drops a test whose name it has seen.
	seen := map[string]int{}
	for _, n := range changeNotices(report) {
		name := n.Title
		if seen[n.Title]++; seen[n.Title] > 1 {
			name = fmt.Sprintf("%s (%d)", name, seen[n.Title])
		}
		tests = append(tests, noticeTest("gate", name, n))
	}
	return tests
}

func parityTests(report *Report) (tests []junitTest) {
	if report.Parity == nil {
		return nil
	}
	for i, c := range report.Parity.Conditions {
		n := conditionNotice(report, i)
		test := noticeTest("parity", c.ID, n)
		if c.State != Met && !n.Fails() {
			test.Outcome, test.Output = junitEnd(junitSkipped, n.Title, n.Text), ""
		}
		tests = append(tests, test)
	}
	return tests
}

func withCaseTests(tests []junitTest, report *Report) []junitTest {
	type cause struct {
		rule, cause string
		known       bool
	}
	findings := map[cause]Finding{}
	for _, f := range report.Failures {
		findings[cause{f.Rule, f.Cause, f.Known}] = f
	}
	tests = slices.Grow(tests, len(report.Cases))
	for _, c := range report.Cases {
		family, _, _ := strings.Cut(c.ID, "/")
		test := junitTest{Class: family, Name: c.ID, Output: textOf(func(s *screen) { s.violations("Warning: ", c.Warnings) })}
		var first Violation
		if len(c.Violations) > 0 {
			first = c.Violations[0]
		}
		f := findings[cause{first.Rule, first.Cause, c.Status == Known}]
		switch c.Status {
		case Failed:
			test.Outcome = junitEnd(junitFailure, first.Rule+": "+first.Message, failedCaseText(report, c, f))
		case Known:
			test.Outcome = junitEnd(junitSkipped, strings.TrimSuffix("known to break "+first.Rule+": "+f.Excuse, ": "), failedCaseText(report, c, f))
		case Inconclusive:
			test.Outcome = junitEnd(junitError, c.Reason, oneLine(c.Reason))
		case Skipped:
			test.Outcome = junitEnd(junitSkipped, c.Reason, "")
		}
		tests = append(tests, test)
	}
	return tests
}

// failedCaseText is the whole finding for the case that stands for it, and points there for the rest.
func failedCaseText(report *Report, c Case, f Finding) string {
	if f.Case == c.ID {
		return failureNotice(report, f).Text
	}
	return textOf(func(s *screen) {
		s.violations("", c.Violations)
		if f.Case != "" {
			s.line(plain, "The simplest case that fails this way is %s.", f.Case)
		}
	})
}

func (s *screen) violations(label string, violations []Violation) {
	for _, v := range violations {
		s.paragraph(plain, label, v.Rule+": "+v.Message)
		s.cause(Finding{Violation: v})
	}
}
