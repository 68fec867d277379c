package whatsapp

import (
	"testing"

	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func FuzzMarkup(f *testing.F) { markuptest.Fuzz(f, show) }

func BenchmarkWorstMarkup(b *testing.B) { markuptest.Worst(b, textLimit, show) }
