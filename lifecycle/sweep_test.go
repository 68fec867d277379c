package lifecycle_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = DescribeTable("a crash at any store write, and a second one after it", func(delivery DeliveryCapabilities, noLoss, noDuplicate bool) {
	delivery.Hooks, delivery.Fallback = true, true
	want := []string{"a", "plain b", "plain c", "d"}

	// live gives up at a write, and says whether it came that far.
	live := func(r *rig, write int) (crashed bool) {
		r.store.refuse = func(Intent) bool { write--; return write < 0 }
		defer r.restart()
		for _, request := range []Request{say("alice", "a", "b", "c"), say("alice", "d")} {
			if _, err := r.Submit(request); err != nil {
				return true
			}
		}
		return r.Drain(ctx) != nil
	}

	check := func(r *rig, where string) {
		seen := slices.Compact(r.posted())
		if noDuplicate {
			Expect(r.posts).To(Equal(seen), where)
		}
		if noLoss {
			Expect(seen).To(Equal(want), where)
			Expect(r.stored("a").Receipt.PlatformMessageIDs).To(Equal(want[:3]), where)
		}
		for _, key := range []string{"a", "d"} {
			if intent := r.stored(key); !intent.Parked {
				Expect(intent.Status).To(Equal(StatusSent), where)
				Expect(r.posts).To(ContainElements(intent.Receipt.PlatformMessageIDs), where)
				Expect(r.hooks).To(ContainElements("afterSendSuccess "+key, "afterCommit "+key), where)
			}
		}
	}

	first := 0
	for crashed := true; crashed; first++ {
		for second, again := 0, true; again; second++ {
			r := newRig(delivery)
			r.on("a", refused(KindTransient))
			r.on("b", times(10, refused(KindInvalidPayload))...)
			crashed, again = live(r, first), live(r, second)
			Expect(live(r, 1000)).To(BeFalse())
			check(r, fmt.Sprintf("crashes before writes %d and %d", first, second))
		}
	}
	Expect(first).To(BeNumerically(">", 20), "writes swept")
},
	Entry("is exactly-once with a key", keyed, true, true),
	Entry("is exactly-once with a look-up", reconciled, true, true),
	Entry("loses nothing with replayUnknown", replayed, true, false),
	Entry("doubles nothing with no help, and parks what it may have lost", bare, false, true),
)
