package fakeplatforms_test

import (
	"testing"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func shown(source string) string {
	var m fake.Message
	m.ShowMarkdown(source)
	return m.Text
}

func FuzzCommonMark(f *testing.F) { markuptest.Fuzz(f, shown) }

func BenchmarkWorstCommonMark(b *testing.B) { markuptest.Worst(b, 256<<10, shown) }
