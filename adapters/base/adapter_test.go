package base_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/base"
	"github.com/conform/conform/lifecycle"
)

func TestBase(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "base")
}

var _ = DescribeTable("the connection's list of bots",
	func(bots, sender string, listed bool) {
		adapter := base.Adapter{Account: lifecycle.Account{Connection: lifecycle.Connection{"bots": bots}}}
		Expect(adapter.ListedAsBot(sender)).To(Equal(listed))
	},
	Entry("may have spaces and capitals", "one, Two", "two", true),
	Entry("does not hold a part of an id", "one,two", "on", false),
	Entry("does not hold a sender with no id when it is empty", "", "", false),
)
