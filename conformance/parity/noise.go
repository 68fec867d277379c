package parity

import (
	"regexp"

	fake "github.com/conform/conform/fakeplatforms"
)

// noise holds the fields of requests that were seen to change between two runs of the same
// side, as an id or a key does wherever an adapter puts it.
type noise map[place]bool

// place is a field of an endpoint, at any position in a list.
type place struct{ endpoint, field string }

var position = regexp.MustCompile(`/\d+\b`)

func placeOf(endpoint, field string) place {
	return place{endpoint, position.ReplaceAllLiteralString(field, "/*")}
}

func (n noise) learn(earlier, latest []item) {
	for i, request := range earlier[:min(len(earlier), len(latest))] {
		for _, f := range request.fields {
			if again := latest[i].field(f.Name); latest[i].title == request.title && again.Value != "" && again.Value != f.Value {
				n[placeOf(request.title, f.Name)] = true
			}
		}
	}
}

// matters lets the right side add hidden data or fill it otherwise, and not drop it.
func (n noise) matters(endpoint string, left, right fake.Field) bool {
	if left.Value == right.Value || right.Hidden {
		return false
	}
	return !n[placeOf(endpoint, left.Name)]
}
