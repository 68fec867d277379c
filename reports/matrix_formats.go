package reports

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

var matrixFormats = map[string]func(io.Writer, *matrix) error{
	".html": writeMatrixHTML,
	".json": writeMatrixJSON,
	".md":   writeMatrixMarkdown,
}

var toneStyles = map[tone]style{good: green, bad: red, doubtful: yellow, faint: dim}

// MatrixFormatOf picks, by a file's extension, how to write the matrix of several adapters' reports.
func MatrixFormatOf(path string) (func(io.Writer, []*Report) error, error) {
	write, err := byExtension(matrixFormats, path)
	if err != nil {
		return nil, err
	}
	return func(w io.Writer, reports []*Report) error {
		m, err := matrixOf(reports)
		if err != nil {
			return err
		}
		return write(w, m)
	}, nil
}

// WriteMatrixTerminal writes the matrix of several adapters' reports for people.
func WriteMatrixTerminal(w io.Writer, reports []*Report, color bool) error {
	m, err := matrixOf(reports)
	if err != nil {
		return err
	}
	s := &screen{color: color}
	for _, t := range m.tables() {
		s.table(t)
	}
	_, err = io.WriteString(w, strings.TrimSuffix(s.String(), "\n"))
	return err
}

func (s *screen) table(t table) {
	head := make([]entry, len(t.Head))
	for i, name := range t.Head {
		head[i] = entry{name, faint}
	}
	rows, widths := append([][]entry{head}, t.Rows...), make([]int, len(head))
	columns := func(e entry) int { return uniseg.StringWidth(oneLine(e.Text)) }
	for _, row := range rows {
		for i, e := range row {
			widths[i] = max(widths[i], columns(e))
		}
	}
	s.line(bold, "%s", t.Title)
	for _, row := range rows {
		gap := 2
		for i, e := range row {
			s.WriteString(strings.Repeat(" ", gap))
			s.put(toneStyles[e.Tone], "%s", e.Text)
			gap = widths[i] - columns(e) + 2
		}
		s.WriteByte('\n')
	}
	s.blank()
	if t.Note != "" {
		s.paragraph(dim, "", t.Note)
		s.blank()
	}
}

func writeMatrixMarkdown(w io.Writer, m *matrix) error {
	var blocks []string
	for _, t := range m.tables() {
		lines := []string{markdownRow(t.Head[0], t.Head[1:]), strings.Repeat("|---", len(t.Head)) + "|"}
		for _, row := range t.Rows {
			texts := make([]string, len(row))
			for i, e := range row {
				texts[i] = e.Text
			}
			lines = append(lines, markdownRow(cellSpan(texts[0]), texts[1:]))
		}
		blocks = append(blocks, "### "+t.Title, strings.Join(lines, "\n"))
		if t.Note != "" {
			blocks = append(blocks, strings.Join(wrap("", t.Note), "\n"))
		}
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

var plainWords = regexp.MustCompile(`^[a-zA-Z ()✓✕?–-]+$`)

// markdownRow puts all but plain words in code spans, where nothing is markup.
func markdownRow(name string, texts []string) string {
	row := "| " + name + " |"
	for _, text := range texts {
		if !plainWords.MatchString(text) {
			text = cellSpan(text)
		}
		row += " " + text + " |"
	}
	return row
}

func cellSpan(text string) string { return codeSpan(strings.ReplaceAll(text, "|", `\x7c`)) }

func writeMatrixJSON(w io.Writer, m *matrix) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

func writeMatrixHTML(w io.Writer, m *matrix) error {
	return writePage(w, "Channels", "matrix", m.tables(), nil)
}
