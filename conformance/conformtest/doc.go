// Package conformtest certifies an adapter from a Go test, by the catalogue and the rules
// of conform run.
//
// Start at [Certify]:
//
//	func TestConformance(t *testing.T) {
//		conformtest.Certify(t, myadapter.NewChannel, conformtest.Options{})
//	}
//
// The folder adapters/example has tests to copy. For Ginkgo, see package conformspec.
package conformtest
