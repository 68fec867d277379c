package main

import (
	"fmt"
	"os"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/conform/conform/reports"
)

const eraseLine = "\r\x1b[K"

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func useColor(file *os.File) bool { return isTerminal(file) && os.Getenv("NO_COLOR") == "" }

// progress keeps one line up to date on a terminal, and elsewhere prints a plain
// line now and then. Its methods are never called at the same time.
type progress struct {
	out      *os.File
	live     bool
	interval time.Duration
	shown    string
	shownAt  time.Time
}

func newProgress(out *os.File) *progress {
	if isTerminal(out) && os.Getenv("CI") == "" {
		return &progress{out: out, live: true, interval: 100 * time.Millisecond}
	}
	return &progress{out: out, interval: 5 * time.Second}
}

func (p *progress) status(text string) {
	if text = reports.Printable(text); text == p.shown {
		return
	}
	if p.live {
		columns, _, _ := term.GetSize(int(p.out.Fd()))
		// A line that wraps could not be taken back.
		fmt.Fprint(p.out, eraseLine+fit(text, max(columns, 20)-1))
	} else {
		fmt.Fprintln(p.out, text)
	}
	p.shown, p.shownAt = text, time.Now()
}

func (p *progress) cases(done, found int) {
	if time.Since(p.shownAt) >= p.interval {
		p.status(fmt.Sprintf("%d of %d cases", done, found))
	}
}

func (p *progress) clear() {
	if p.live && p.shown != "" {
		fmt.Fprint(p.out, eraseLine)
		p.shown = ""
	}
}

// fit cuts text to a number of columns.
func fit(text string, columns int) string {
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		if columns -= characters.Width(); columns < 0 {
			end, _ := characters.Positions()
			return text[:end]
		}
	}
	return text
}
