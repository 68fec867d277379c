package htmltext

import (
	"testing"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func shown(source string) string {
	var m fake.Message
	Show(&m, source)
	return m.Text
}

func FuzzHTML(f *testing.F) { markuptest.Fuzz(f, shown) }

func BenchmarkWorstHTML(b *testing.B) { markuptest.Worst(b, 100<<10, shown) }
