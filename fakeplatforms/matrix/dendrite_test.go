package matrix_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/needs"
)

var _ = Describe("the fake and Dendrite, given the same requests", Ordered, ContinueOnFailure, Label("dendrite"), func() {
	var dendrite side
	BeforeAll(func() {
		baseURL = startDendrite(needs.Folder(GinkgoT(), "CONFORM_TEST_DENDRITE", "docs/platforms/matrix.md"))
		dendrite = side{url: baseURL, bot: register("bot"), other: register("other")}
		dendrite.elsewhere, dendrite.closed = dendrite.newJoinedRoom(), dendrite.newRoom()
	})

	// both plays a story on each side, in a new room.
	both := func(story func()) (faked, actual []string) {
		faked = side{
			url: world.URL(), bot: world.AddAccount(), other: world.AddAccount(),
			room: world.AddChat(fake.Group), elsewhere: world.AddChat(fake.Group), closed: "!closed:matrix.test",
		}.play(story)
		dendrite.room = dendrite.newJoinedRoom()
		return faked, dendrite.play(story)
	}

	DescribeTable("agree on", func(story func()) {
		faked, actual := both(story)
		Expect(actual).NotTo(BeEmpty())
		Expect(actual).NotTo(ContainElement(HaveSuffix("null")), "the story notes a path that is not there")
		Expect(faked).To(Equal(actual))
	}, agreements)

	DescribeTable("refuse alike", func(request func() answer) {
		faked, actual := both(func() { note(request()) })
		Expect(actual).To(ContainElement(HavePrefix("4")))
		Expect(faked).To(Equal(actual))
	}, sharedRefusals)

	DescribeTable("differ on", func(story func(), fakeSays, dendriteSays string) {
		faked, actual := both(story)
		agreed := slices.Clip(faked[:len(faked)-1])
		Expect(faked).To(Equal(append(agreed, fakeSays)))
		Expect(actual).To(Equal(append(agreed, dendriteSays)))
	}, differences)
})
