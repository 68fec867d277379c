package fakeplatforms_test

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/matrix"
)

// heavy is never written to, so it takes no memory.
var heavy = []fake.File{{Name: "a.bin", Data: make([]byte, 50<<20)}}

func sayHeavy(in *rig.Rig, chat string, count int) {
	for range count {
		in.Say(fake.Message{Chat: chat, Files: heavy})
	}
}

var _ = Describe("a world that is full", func() {
	It("forgets the older messages of its heaviest chat, and none of a quiet one", func() {
		quiet := world.Say(fake.Message{Chat: world.Direct, Text: "quiet"})
		sayHeavy(world, world.Group, 20)
		kept := world.Ledger().Messages
		Expect(kept[0].ID).To(Equal(quiet))
		Expect(len(kept)).To(BeNumerically("<=", 1+256/50+1))
		Expect(kept[len(kept)-1].Serial).To(Equal(21))
	})

	It("still takes posts in a thread whose first message it has forgotten", func() {
		thread := world.Say(fake.Message{Chat: world.Forum, Text: "topic", OpensThread: true})
		sayHeavy(world, world.Forum, 8)
		Expect(world.Ledger().Messages[0].ID).NotTo(Equal(thread))
		Expect(post(fields{"chat": world.Forum, "thread": thread}).Status).To(Equal(200))
		Expect(world.LastMessage().Thread).To(Equal(thread))
	})

	It("still gives a bot the event for a message that it has forgotten", func() {
		in := rig.New(matrix.Dialect{})
		sync := func(since string) rig.Answer {
			return in.Do("GET", "/_matrix/client/v3/sync?since="+since+"&access_token="+in.Bot.Token, nil, nil)
		}
		sayHeavy(in, in.Group, 1)
		since := sync("").Text("next_batch")
		forgotten := in.Say(fake.Message{Chat: in.Forum, Files: []fake.File{{Data: make([]byte, 250<<20)}}})
		Expect(sync(since).Body).To(ContainSubstring(forgotten))
		Expect(slices.ContainsFunc(in.Ledger().Messages, func(m fake.Message) bool { return m.ID == forgotten })).To(BeFalse())
	})

	It("keeps a post and an acknowledgement, however often its client polls", func() {
		const polls = 2500
		post(nil)
		for i := range 11 {
			world.Say(fake.Message{Chat: world.Group, Text: strconv.Itoa(i)})
		}
		world.JSON("/v1/events", fields{})
		body := `{"ack":1}`
		conn := dial(0, "")
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		Expect(fmt.Fprint(conn, strings.Repeat(strings.Replace(head(len(body)), "/post", "/events", 1)+body, polls))).Error().NotTo(HaveOccurred())
		Eventually(func() fake.Handover { steps := world.Ledger().Handovers; return steps[len(steps)-1] }).
			Should(And(HaveField("Event", 11), HaveField("Offers", polls+1)))

		ledger := world.Ledger()
		Expect(ledger.Requests[0].Text).To(Equal("hello"))
		Expect(len(ledger.Requests)).To(BeNumerically("<=", 2002))
		Expect(len(ledger.Handovers)).To(BeNumerically("<=", 2200))
		Expect(ledger.Handovers[11].Stage).To(Equal(fake.Acknowledged))
		Expect(slices.IsSortedFunc(ledger.Handovers, func(a, b fake.Handover) int { return a.Seq - b.Seq })).To(BeTrue())
	})
})

var _ = It("drops a socket that has left over 128 MiB unread, and serves the next", func() {
	useCourier(fake.Inbound{})
	connect(0)
	say(slices.Repeat([]string{strings.Repeat("a", 8<<20)}, 20)...)
	Eventually(world.Bot.Listening).Should(BeFalse())
	next := connect(20)
	say("b")
	Expect(next.next()).To(Equal("b#1"))
})

var _ = It("offers a socket every event of a long backlog that it does not acknowledge", func() {
	const backlog = 1100
	useCourier(retrying)
	socket := connect(0)
	for i := range backlog {
		say(strconv.Itoa(i))
	}
	for i := range backlog {
		Expect(socket.next()).To(Equal(strconv.Itoa(i) + "#1"))
	}
})
