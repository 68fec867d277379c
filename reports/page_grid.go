package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// grid has a row for each shape that was sent, or each other family of cases, and a column for
// each fault, or each crash point. Its size follows the catalogue, not the number of cases.
type grid struct {
	Title   string
	Columns []string
	Rows    []gridRow
}

type gridRow struct {
	Name string
	// Cells holds nil where there is no case.
	Cells []*cell
}

type place struct {
	// rows and columns tell which grid it is in.
	rows, columns string
	row, column   string
}

// cell stands for the cases at one place.
type cell struct {
	place
	// Number is how the list of cases knows it.
	Number int
	cases  []*Case
}

const (
	faultColumns, crashColumns = "fault", "crash point"
	shapeRows, familyRows      = "Shapes", "Other families"
	pairColumn, otherColumn    = "two troubles", "other"
)

var (
	gravestFirst = []Status{Failed, Inconclusive, Known, Passed, Skipped}
	statusMarks  = map[Status]entry{Failed: {"✕", bad}, Inconclusive: {"?", doubtful}, Known: {"!", doubtful}, Passed: {"✓", good}, Skipped: absent}
)

// cellsOf sorts cases into cells, in the order of the catalogue.
func cellsOf(cases []Case) (cells []*cell) {
	families := map[string]bool{}
	for _, c := range cases {
		families[idParts(c.ID)[0]] = true
	}
	byPlace := map[place]*cell{}
	for i := range cases {
		p := placeOf(idParts(cases[i].ID), families)
		if byPlace[p] == nil {
			byPlace[p] = &cell{place: p, Number: len(cells)}
			cells = append(cells, byPlace[p])
		}
		byPlace[p].cases = append(byPlace[p].cases, &cases[i])
	}
	return cells
}

// idParts cuts an id into FAMILY, SHAPE, ROUTE and TROUBLE. That of a twin case has a word before these.
func idParts(id string) []string {
	parts := strings.Split(id, "/")
	return parts[max(0, len(parts)-4):]
}

func placeOf(parts []string, families map[string]bool) place {
	p := place{rows: familyRows, columns: faultColumns, row: parts[0], column: otherColumn}
	// A variant, such as live-stale, shares the row of its family.
	if stem, _, _ := strings.Cut(p.row, "-"); families[stem] {
		p.row = stem
	}
	if len(parts) < 4 {
		return p
	}
	if parts[0] == "send" {
		p.rows, p.row = shapeRows, parts[1]
	}
	trouble, _, pair := strings.Cut(parts[3], "+")
	p.column, _, _ = strings.Cut(trouble, "@")
	if _, when, crashes := strings.Cut(p.column, "crash-"); crashes {
		// Before and after share a column, and so do all units, attempts and requests of a call.
		_, point, _ := strings.Cut(when, "-")
		point, _, _ = strings.Cut(point, ".")
		p.columns, p.column = crashColumns, strings.TrimRight(point, "0123456789")
	}
	if pair {
		p.column = pairColumn
	}
	return p
}

func gridsOf(cells []*cell) (grids []grid) {
	for _, rows := range []string{shapeRows, familyRows} {
		for _, columns := range []string{faultColumns, crashColumns} {
			own := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.rows != rows || c.columns != columns })
			if len(own) > 0 {
				names := columnsOf(own)
				grids = append(grids, grid{Title: rows + " by " + columns, Columns: names, Rows: rowsOf(own, names)})
			}
		}
	}
	return grids
}

func columnsOf(cells []*cell) (columns []string) {
	for _, c := range cells {
		if !slices.Contains(columns, c.column) {
			columns = append(columns, c.column)
		}
	}
	rank := map[string]int{"clean": -1, pairColumn: 1, otherColumn: 2}
	slices.SortStableFunc(columns, func(a, b string) int { return rank[a] - rank[b] })
	return columns
}

func rowsOf(cells []*cell, columns []string) (rows []gridRow) {
	for _, c := range cells {
		i := slices.IndexFunc(rows, func(r gridRow) bool { return r.Name == c.row })
		if i < 0 {
			i, rows = len(rows), append(rows, gridRow{Name: c.row, Cells: make([]*cell, len(columns))})
		}
		rows[i].Cells[slices.Index(columns, c.column)] = c
	}
	return rows
}

// Status is the gravest among the cell's cases.
func (c *cell) Status() Status { return slices.MinFunc(c.cases, gravestCase).Status }

func gravestCase(a, b *Case) int {
	return cmp.Compare(slices.Index(gravestFirst, a.Status), slices.Index(gravestFirst, b.Status))
}

// Title names the cell's place, and counts its cases by status.
func (c *cell) Title() string {
	counts := map[Status]int{}
	for _, each := range c.cases {
		counts[each.Status]++
	}
	var tally []string
	for _, status := range gravestFirst {
		if counts[status] > 0 {
			tally = append(tally, fmt.Sprint(counts[status], " ", status))
		}
	}
	return c.row + " × " + c.column + ": " + strings.Join(tally, ", ")
}
