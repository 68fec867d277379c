package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed page/*.html
	pageTemplates embed.FS
	//go:embed page/style.css
	pageStyle string
)

// templates are parsed on first use, since most runs write no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": count, "sentence": sentence,
	}).ParseFS(pageTemplates, "page/*.html"))
})

// writePage writes one file that needs no other, and may load none.
func writePage(w io.Writer, title, name string, content, cases any) error {
	var body strings.Builder
	if err := templates().ExecuteTemplate(&body, name, content); err != nil {
		return err
	}
	return templates().ExecuteTemplate(w, "page", map[string]any{
		"Title":  oneLine(title),
		"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + hashSource(pageStyle),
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
