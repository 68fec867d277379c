package fakeplatforms_test

import (
	"io"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a socket that acknowledges", func() {
	BeforeEach(func() { useCourier(retrying) })

	It("is offered again what its last connection left unanswered", func() {
		first := connect(0)
		say("a", "b")
		Expect(first.next()).To(Equal("a#1"))
		Expect(first.next()).To(Equal("b#1"))
		first.ack(2)
		Expect(first.CloseNow()).To(Succeed())
		Eventually(world.Bot.Listening).Should(BeFalse())
		say("c")
		second := connect(0)
		Expect(second.next()).To(Equal("a#2"))
		Expect(second.next()).To(Equal("c#1"))
	})

	It("cannot acknowledge an event twice, or one that does not exist", func() {
		socket := connect(0)
		say("a")
		Expect(socket.next()).To(Equal("a#1"))
		for _, number := range []int{-1, 0, 2, 1, 1} {
			socket.ack(number)
		}
		Expect(steps()).To(Equal([]string{"offer 1", "ack 1"}))
	})

	It("shares the events with the bot's other sockets", func() {
		one, other := connect(0), connect(0)
		say("a", "b")
		Expect(other.next()).To(Equal("a#1"))
		Expect(one.next()).To(Equal("b#1"))
		Expect(steps()).To(HaveLen(2))
	})

	It("misses a deadline in real time", func() {
		useCourier(fake.Inbound{Acknowledged: true, Deadline: time.Millisecond, Retries: []time.Duration{0, time.Hour}})
		socket := connect(0)
		say("a")
		Expect(socket.next()).To(Equal("a#1"))
		Expect(socket.next()).To(Equal("a#2"))
	})

	It("misses a deadline that is outwaited, and none that is skipped", func() {
		connect(0)
		say("a")
		world.Skip(2 * time.Hour)
		Expect(steps()).To(Equal([]string{"offer 1"}))
		world.Outwait(time.Hour)
		Expect(steps()).To(Equal([]string{"offer 1", "miss 1", "offer 1"}))
	})

	It("repeats the last retry, each once its wait is skipped", func() {
		connect(0)
		say("a")
		world.Outwait(time.Hour)
		for range 3 {
			world.Outwait(time.Hour)
			Expect(steps()[len(steps())-1]).To(Equal("miss 1"))
			world.Skip(time.Minute)
			Expect(steps()[len(steps())-1]).To(Equal("offer 1"))
		}
	})

	It("gives up after the last retry, where the platform does", func() {
		useCourier(fake.Inbound{Acknowledged: true, Deadline: time.Hour, Retries: []time.Duration{0}, GivesUp: true})
		connect(0)
		say("a")
		for range 3 {
			world.Outwait(time.Hour)
		}
		Expect(steps()).To(Equal([]string{"offer 1", "miss 1", "offer 1", "miss 1"}))
		Expect(world.Bot.OwesAck()).To(BeFalse())
	})

	It("gives up at once where the platform has no retries", func() {
		useCourier(fake.Inbound{Acknowledged: true, Deadline: time.Hour, GivesUp: true})
		connect(0)
		say("a")
		world.Outwait(time.Hour)
		Expect(steps()).To(Equal([]string{"offer 1", "miss 1"}))
	})

	It("owes nothing for an event that was passed over", func() {
		connect(0)
		say("a", "skip")
		world.Outwait(time.Hour)
		Expect(steps()).To(Equal([]string{"offer 1", "miss 1", "offer 1"}))
	})

	It("breaks at a lost offer, which the next connection gets", func() {
		socket := connect(0)
		failFirst(fake.Offered, fake.CloseBefore)
		say("a")
		Expect(socket.next()).Error().To(MatchError(io.EOF))
		Expect(connect(0).next()).To(Equal("a#2"))
	})

	It("breaks at a lost acknowledgement, and offers the event again", func() {
		socket := connect(0)
		failFirst(fake.Acknowledged, fake.CloseBefore)
		say("a")
		Expect(socket.next()).To(Equal("a#1"))
		socket.write(1)
		Expect(socket.next()).Error().To(MatchError(io.EOF))
		Expect(connect(0).next()).To(Equal("a#2"))
	})

	It("hears no acknowledgement once an offer has frozen the world", func() {
		socket := connect(0)
		failFirst(fake.Offered, fake.FreezeAfter)
		say("a", "b")
		Expect(socket.next()).To(Equal("a#1"))
		socket.write(1)
		restart()
		Expect(steps()).To(Equal([]string{"offer 1 freeze-after"}))
		socket = connect(0)
		Expect(socket.next()).To(Equal("a#2"))
		Expect(socket.next()).To(Equal("b#1"))
	})

	It("does not outlive a thaw", func() {
		socket := connect(0)
		world.Freeze()
		world.Thaw()
		Expect(world.Bot.Listening()).To(BeFalse())
		Expect(socket.next()).Error().To(MatchError(io.EOF))
	})

	It("opens after a slow handshake", func() {
		world.Arm(fake.Receive, fake.Fault{Kind: fake.Slow, Wait: time.Millisecond})
		connect(0)
		Expect(world.LastRequest().Fault).To(Equal(fake.Slow))
	})
})

var _ = Describe("a socket that keeps its own position", func() {
	BeforeEach(func() { useCourier(fake.Inbound{}) })

	It("is sent what follows that position, once, and owes nothing", func() {
		say("a", "b", "skip")
		socket := connect(1)
		say("c")
		world.Outwait(time.Hour)
		Expect(socket.next()).To(Equal("b#1"))
		Expect(socket.next()).To(Equal("c#1"))
		Expect(steps()).To(Equal([]string{"offer 2", "offer 4"}))
		Expect(world.Bot.OwesAck()).To(BeFalse())
	})

	It("is sent every event, whatever other sockets the bot has", func() {
		one, other := connect(0), connect(0)
		say("a")
		Expect(one.next()).To(Equal("a#1"))
		Expect(other.next()).To(Equal("a#2"))
	})
})
