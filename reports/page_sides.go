package reports

import (
	"strings"

	"github.com/rivo/uniseg"
)

var conditionMarks = map[ConditionState]entry{Met: {"✓", good}, Unmet: {"✕", bad}, NotMeasured: {"?", doubtful}, NotApplicable: absent}

// sides is a difference as a table, with a row for each line.
type sides struct {
	Left, Right string
	Rows        [][2]sideLine
}

// sideLine is a line, cut around the part in which it differs from the one beside it.
type sideLine struct {
	Before, Differs, After string
}

func sidesOf(parity *Parity, d Difference) sides {
	s := sides{Left: parity.Left, Right: parity.Right}
	for i := range max(len(d.Left), len(d.Right)) {
		left, right := characters(lineAt(d.Left, i)), characters(lineAt(d.Right, i))
		start, end, most := 0, 0, min(len(left), len(right))
		for start < most && left[start] == right[start] {
			start++
		}
		for start+end < most && left[len(left)-1-end] == right[len(right)-1-end] {
			end++
		}
		cut := func(line []string) sideLine {
			stop := len(line) - end
			return sideLine{strings.Join(line[:start], ""), strings.Join(line[start:stop], ""), strings.Join(line[stop:], "")}
		}
		s.Rows = append(s.Rows, [2]sideLine{cut(left), cut(right)})
	}
	return s
}

func characters(text string) (all []string) {
	for each := uniseg.NewGraphemes(text); each.Next(); {
		all = append(all, each.Str())
	}
	return all
}
