package lifecycle_test

import (
	"fmt"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = DescribeTable("live messages that are written side by side in one chat each end as their final", func(runs int) {
	r := newChatRig(able(keyed))
	for range runs {
		background(r.Run)
	}
	var writers sync.WaitGroup
	var want []string
	for n := range 24 {
		text := fmt.Sprint("final ", n)
		want = append(want, text)
		writers.Go(func() {
			defer GinkgoRecover()
			live := show(r.begin([]LiveMode{LivePartial, LiveNative}[n%2], func(m *Message) { m.ID = text }), "a")
			// Its updates go on while it is finalized.
			writers.Go(func() {
				defer GinkgoRecover()
				show(live, "b", "c", "d")
			})
			message := final(text)
			if show(live, "e"); n%3 == 0 {
				message.Relation = &Relation{Kind: RelationReply, ThreadID: "t"}
			}
			finish(live, message)
		})
	}
	writers.Wait()
	Expect(r.shown()).To(ConsistOf(want))
	Expect(r.store.Unfinished()).To(BeEmpty())
},
	Entry("under Run", 1), Entry("without it", 0),
)
