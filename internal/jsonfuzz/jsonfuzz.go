// Package jsonfuzz fuzzes the readers of JSON files. Start at [Fuzz].
package jsonfuzz

import (
	"os"
	"testing"

	"github.com/tidwall/gjson"
)

// oddValues are those that a reader most often forgets.
var oddValues = []string{`null`, `-1`, `0`, `99`, `9223372036854775807`, `""`, `"x"`, `"\u001b[2J<"`, `true`, `[]`, `[null]`, `{}`, `[{}]`}

// Fuzz gives check the sample files, each with two of its values replaced: one by an odd value,
// and one by any text. Changes to random bytes would seldom get past the syntax.
func Fuzz(f *testing.F, check func(t *testing.T, file string), samplePaths ...string) {
	var samples []string
	for i, path := range samplePaths {
		sample, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		samples = append(samples, string(sample))
		f.Add(uint8(i), uint16(7), uint8(0), uint16(0), "")
	}
	f.Fuzz(func(t *testing.T, sample uint8, oddPlace uint16, odd uint8, place uint16, text string) {
		file := replace(samples[int(sample)%len(samples)], oddPlace, oddValues[int(odd)%len(oddValues)])
		if text != "" {
			file = replace(file, place, text)
		}
		check(t, file)
	})
}

func replace(file string, place uint16, text string) string {
	values := valuesIn(gjson.Parse(file))
	value := values[int(place)%len(values)]
	return file[:value.Index] + text + file[value.Index+len(value.Raw):]
}

func valuesIn(value gjson.Result) []gjson.Result {
	values := []gjson.Result{value}
	if value.Type == gjson.JSON {
		value.ForEach(func(_, inner gjson.Result) bool {
			values = append(values, valuesIn(inner)...)
			return true
		})
	}
	return values
}
