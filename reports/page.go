package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/base.css
	baseStyle string
	//go:embed page/report.css
	reportStyle string
	//go:embed page/sequence.css
	sequenceStyle string
	//go:embed page/cases.js
	pageScript string
)

// templates are parsed on first use, since most runs write no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": count, "sentence": sentence, "elapsed": elapsed, "join": strings.Join, "sides": sidesOf,
		"words":        func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "-", " ") },
		"origin":       func(name string) string { return origins[name] },
		"change":       func(kind ChangeKind) string { return changeLabels[kind] },
		"capabilities": capabilityGroups,
		"guarantee":    guaranteeEntry,
		"statuses":     func() []Status { return gravestFirst },
		"status":       func(status Status) entry { return statusMarks[status] },
		"state":        func(state State) entry { return capabilityMarks[state] },
		"condition":    func(state ConditionState) entry { return conditionMarks[state] },
	}).ParseFS(pageTemplates, "page/*.html"))
})

// writePage writes one file that needs no other, and may load none.
func writePage(w io.Writer, title, name string, content any, cases *caseList) error {
	var body strings.Builder
	if err := templates().ExecuteTemplate(&body, name, content); err != nil {
		return err
	}
	pageStyle := baseStyle + reportStyle + sequenceStyle
	return templates().ExecuteTemplate(w, "page", map[string]any{
		"Title":  oneLine(title),
		"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + hashSource(pageStyle) + "; script-src " + hashSource(pageScript),
		"Script": template.JS(pageScript),
		"Style":  template.CSS(pageStyle),
		// The template has dealt with markup. This deals with what would hide or reorder text.
		"Body":  template.HTML(Printable(body.String())),
		"Cases": cases,
	})
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
