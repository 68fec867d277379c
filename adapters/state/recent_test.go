package state_test

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/adapters/state"
	"github.com/conform/conform/lifecycle"
)

var _ = Describe("recent values", func() {
	var account lifecycle.Account
	BeforeEach(func() { account.StateDir = GinkgoT().TempDir() })
	open := func() *state.Recent[int] {
		GinkgoHelper()
		recent, err := state.OpenRecent[int](account, "sent")
		Expect(err).NotTo(HaveOccurred())
		return recent
	}
	has := func(key string) bool {
		_, found := open().Get(key)
		return found
	}

	It("outlive a restart", func() {
		Expect(open().Put("a", 7)).To(Succeed())
		value, _ := open().Get("a")
		Expect(value).To(Equal(7))
	})

	It("drop the oldest past a thousand", func() {
		var entries []map[string]any
		for i := range 1000 {
			entries = append(entries, map[string]any{"key": strconv.Itoa(i), "value": i})
		}
		Expect(state.Save(account, "sent", map[string]any{"formatVersion": 1, "entries": entries})).To(Succeed())
		Expect(open().Put("new", 1)).To(Succeed())
		Expect([]bool{has("0"), has("1"), has("new")}).To(Equal([]bool{false, true, true}))
	})

	It("are not read from a later release's file", func() {
		Expect(state.Save(account, "sent", map[string]int{"formatVersion": 2})).To(Succeed())
		Expect(state.OpenRecent[int](account, "sent")).Error().To(MatchError(ContainSubstring("upgrade")))
	})
})
