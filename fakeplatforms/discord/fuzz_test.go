package discord

import (
	"testing"

	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func shown(source string) string {
	var v view
	v.markdown(source)
	return v.shown.String()
}

func FuzzMarkdown(f *testing.F) { markuptest.Fuzz(f, shown) }

func BenchmarkWorstMarkdown(b *testing.B) { markuptest.Worst(b, 4096, shown) }
