package googlechat

import (
	"testing"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func shown(source string) string {
	return showMarkup(new(fake.Message), source)
}

func FuzzMarkup(f *testing.F) { markuptest.Fuzz(f, shown) }

func BenchmarkWorstMarkup(b *testing.B) { markuptest.Worst(b, sizeLimit, shown) }
