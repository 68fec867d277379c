package slack

import (
	"testing"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/markuptest"
)

func shown(source string) string {
	return renderMrkdwn(new(fake.Message), source, style{linkNames: true})
}

func FuzzMrkdwn(f *testing.F) { markuptest.Fuzz(f, shown) }

func BenchmarkWorstMrkdwn(b *testing.B) { markuptest.Worst(b, textLimit, shown) }
