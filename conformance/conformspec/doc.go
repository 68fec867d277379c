// Package conformspec certifies an adapter from a Ginkgo suite, by the catalogue and the rules
// of conform run.
//
// Start at [ItIsCertified]:
//
//	var _ = Describe("My channel", func() {
//		conformspec.ItIsCertified(myadapter.NewChannel, conformspec.Options{})
//	})
//
// The folder adapters/example has a suite to copy.
package conformspec
