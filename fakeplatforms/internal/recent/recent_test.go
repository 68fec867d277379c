package recent_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/recent"
)

func TestRecent(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "recent")
}

var _ = DescribeTable("a list drops its oldest items, and says which",
	func(weight, keep int, kept []int) {
		var list recent.List[int]
		var forgotten []int
		for i := range 6 {
			list.Add(i, weight, keep, func(old int) { forgotten = append(forgotten, old) })
		}
		Expect(list.Items).To(Equal(kept))
		Expect(append(forgotten, kept...)).To(Equal([]int{0, 1, 2, 3, 4, 5}))
	},
	Entry("at twice the count", 0, 2, []int{2, 3, 4, 5}),
	Entry("past twice the bytes", recent.Bytes/2, 100, []int{3, 4, 5}),
)

var _ = It("keeps a map's key for as long as its latest value", func() {
	var m recent.Map[int]
	for i, key := range []string{"a", "b", "a", "c", "d"} {
		m.Put(key, i, 0, 2)
	}
	a, _ := m.Get("a")
	_, hasB := m.Get("b")
	Expect([]any{a, hasB}).To(Equal([]any{2, false}))
})
