package units

import (
	"slices"

	"github.com/conform/conform/lifecycle"
)

// PostEach is Send for a unit that becomes several platform messages. It posts, in order,
// those that have not landed, and a failure lists all that have.
func PostEach[Piece any](request lifecycle.SendRequest, pieces []Piece, post func(index int, piece Piece) (lifecycle.Part, error)) ([]lifecycle.Part, error) {
	parts := slices.Clone(request.Landed)
	for index := len(parts); index < len(pieces); index++ {
		part, err := post(index, pieces[index])
		if err != nil {
			return nil, after(parts, err)
		}
		part.Index = index
		parts = append(parts, part)
	}
	return parts, nil
}

// after is the failure of a write that came after others had landed.
func after(landed []lifecycle.Part, err error) *lifecycle.Failure {
	failure := *lifecycle.FailureOf(err)
	failure.Parts = append(landed, failure.Parts...)
	return &failure
}
