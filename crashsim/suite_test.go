package crashsim_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestCrashsim(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "crashsim")
}
