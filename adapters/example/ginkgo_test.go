package example_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"

	"github.com/conform/conform/conformance/conformspec"
)

func TestSuite(t *testing.T) { RunSpecs(t, "example") }

var _ = Describe("The Matrix channel", func() {
	conformspec.ItIsCertified(newChannel, conformspec.Options{Focus: few}, Label("conformance"))
})
