package boltstore_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBoltstore(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "boltstore")
}
