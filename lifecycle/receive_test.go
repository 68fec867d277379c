package lifecycle_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

var _ = Describe("receiving", func() {
	var r *chatRig
	BeforeEach(func() { r = newChatRig(able(keyed)) })

	It("records an event before it is dispatched, and keeps no text once it is handled", func() {
		Expect(r.accept(said("room", "hi"))).To(dispatched)
		open, err := r.store.OpenRecords()
		Expect(err).NotTo(HaveOccurred())
		Expect(open).To(ConsistOf(HaveField("Event", said("room", "hi"))))
		Expect(r.heard()).To(BeEmpty())

		r.drain()
		Expect(r.shown()).To(Equal([]string{"re hi"}))
		record, _, _ := r.store.GetRecord(open[0].ID)
		Expect(record).To(And(HaveField("Status", RecordHandled), HaveField("Event.Message.Payloads", BeEmpty())))
	})

	It("gives no permission for an event that it could not record, and takes it when offered again", func() {
		r.store.gate = refusing(inStatus(RecordOpen))
		Expect(r.Receive(ctx, said("room", "hi"))).Error().To(MatchError(ErrStore))
		r.store.gate = nil
		Expect(r.Receive(ctx, said("room", "hi"))).To(Equal(Dispatched))
	})

	It("dispatches an event whose record was written although the store said not", func() {
		r.store.gate = func(any) outcome { return outcome{lands: true, err: errDisk} }
		Expect(r.Accept(said("room", "hi"))).Error().To(MatchError(errDisk))
		r.store.gate = nil
		r.accept(said("room", "hi"))
		r.drain()
		Expect(r.shown()).To(Equal([]string{"re hi"}))
	})

	It("refuses an event with no id, and an engine with no handler", func() {
		Expect(r.Accept(said("room", ""))).Error().To(MatchError(ContainSubstring("needs an id")))
		r.config.Handler = nil
		r.restart()
		Expect(r.Accept(said("room", "hi"))).Error().To(MatchError(ContainSubstring("needs a Handler")))
	})

	It("lets an ignored event hide no other", func() {
		Expect(r.accept(said("room", "hi", func(e *Event) { e.Class = ClassIgnore }))).To(droppedAs(DropIgnored))
		Expect(r.accept(said("room", "hi"))).To(dispatched)
	})

	It("knows a repeat while it is open, once it is handled, and after a restart", func() {
		r.accept(said("room", "hi"))
		for _, step := range []func(){func() {}, r.drain, r.restart} {
			step()
			Expect(r.accept(said("room", "hi"))).To(duplicate)
		}
		r.drain()
		Expect(r.heard()).To(Equal([]string{"hi"}))
	})

	edited := func(text string) func(*Event) {
		return func(e *Event) { e.Class, e.Message.Payloads = ClassEdit, []Payload{{Text: text}} }
	}
	DescribeTable("takes a second event with the same id", func(first, second Event, want Outcome) {
		r.accept(first)
		Expect(r.accept(second).Outcome).To(Equal(want))
	},
		Entry("as new in another chat", said("a", "1"), said("b", "1"), Dispatched),
		Entry("as new for another account", said("a", "1"), said("a", "1", toOther), Dispatched),
		Entry("as a repeat when it has become a command", said("a", "1"), said("a", "1", func(e *Event) { e.Class = ClassCommand }), Duplicate),
		Entry("as new when it is an edit", said("a", "1"), said("a", "1", edited("x")), Dispatched),
		Entry("as new when it is another edit", said("a", "1", edited("x")), said("a", "1", edited("y")), Dispatched),
		Entry("as a repeat when it is the same edit", said("a", "1", edited("x")), said("a", "1", edited("x")), Duplicate),
	)

	It("asks Preflight only of what is neither repeat nor echo, and Access only after it", func() {
		var asked []string
		r.config.Preflight = func(e Event) bool { asked = append(asked, "preflight "+e.Text()); return e.Text() != "spam" }
		r.config.Access = func(e Event) Access { asked = append(asked, "access "+e.Text()); return Access{AllowBots: BotsOn} }
		r.restart()
		Expect(r.accept(said("room", "hi"))).To(dispatched)
		Expect(r.accept(said("room", "hi"))).To(duplicate)
		Expect(r.accept(said("room", "mine", bySelf))).To(droppedAs(DropOwnEcho))
		Expect(r.accept(said("room", "notice", byBot, tagged))).To(droppedAs(DropNoticeEcho))
		Expect(r.accept(said("room", "spam"))).To(droppedAs(DropPreflight))
		Expect(asked).To(Equal([]string{"preflight hi", "access hi", "preflight spam"}))
		r.drain()
		Expect(r.heard()).To(Equal([]string{"hi"}))
	})

	It("dispatches once an event that is repeated while Preflight runs", func() {
		repeated := false
		r.config.Preflight = func(Event) bool {
			if !repeated {
				repeated = true
				Expect(r.accept(said("room", "hi"))).To(dispatched)
			}
			return true
		}
		r.restart()
		Expect(r.accept(said("room", "hi"))).To(duplicate)
	})

	DescribeTable("lets through", func(access Access, want ...string) {
		r.config.Access = allowing(access)
		r.restart()
		for _, event := range []Event{
			said("room", "human"), said("room", "@human", mentioning), said("room", "dm", directly),
			said("room", "bot", byBot), said("room", "@bot", byBot, mentioning),
		} {
			Expect(r.accept(event)).To(Or(dispatched, droppedAs(DropUnauthorized)))
		}
		r.drain()
		Expect(r.heard()).To(Equal(want))
	},
		Entry("only humans by default", Access{}, "human", "@human", "dm"),
		Entry("only humans with allowBots off", Access{AllowBots: BotsOff}, "human", "@human", "dm"),
		Entry("bots that mention it with allowBots mentions", Access{AllowBots: BotsMentions}, "human", "@human", "dm", "@bot"),
		Entry("everyone with allowBots on", Access{AllowBots: BotsOn}, "human", "@human", "dm", "bot", "@bot"),
		Entry("humans in a room only with a mention, if it needs one", Access{AllowBots: BotsOn, NeedsMention: true}, "@human", "dm", "bot", "@bot"),
	)

	Describe("the permission to acknowledge", func() {
		// safeFrom names the first moment at which the event, and a repeat of it, are safe.
		safeFrom := func(event Event, acknowledges bool) (moment string) {
			first, repeat := r.accept(event), r.accept(event)
			look := func(now string) {
				select {
				case <-first.Safe:
					Expect(repeat.Safe).To(BeClosed())
					if moment == "" {
						moment = now
					}
				default:
					Expect(repeat.Safe).NotTo(BeClosed())
				}
			}
			r.handle = func(ctx context.Context, d *Dispatch) error {
				defer look("answered")
				if look("dispatched"); acknowledges {
					d.Acknowledge()
					look("acknowledged")
				}
				return answer(ctx, d)
			}
			look("recorded")
			r.drain()
			look("committed")
			return moment
		}

		DescribeTable("comes", func(declared, own AckKind, acknowledges bool, want string) {
			r.can.Receive.AckPolicy.Kind = declared
			r.restart()
			Expect(safeFrom(said("room", "hi", func(e *Event) { e.AckPolicy.Kind = own }), acknowledges)).To(Equal(want))
		},
			Entry("at once under immediate", AckImmediate, nil, true, "recorded"),
			Entry("with the record under after-record", AckAfterRecord, nil, true, "recorded"),
			Entry("with the commit under after-durable-send, whatever the handler says", AckAfterDurableSend, nil, true, "committed"),
			Entry("when the handler says so under manual", AckManual, nil, true, "acknowledged"),
			Entry("with the commit under manual, if the handler never says so", AckManual, nil, false, "committed"),
			Entry("by the event's own policy", AckAfterRecord, AckAfterDurableSend, true, "committed"),
		)

		It("is not given when the wait ends first, and the event is dispatched all the same", func() {
			ended, stop := context.WithCancel(ctx)
			stop()
			Expect(r.Receive(ended, said("room", "hi", func(e *Event) { e.AckPolicy.Kind = AckManual }))).Error().To(MatchError(context.Canceled))
			r.drain()
			Expect(r.shown()).To(Equal([]string{"re hi"}))
		})
	})

	Describe("Connect", func() {
		connect := func(opening func(Account) error) error {
			_, err := r.Connect(ctx, channel{r.chat, opening}, Account{ID: "new", Receive: true})
			return err
		}

		It("holds what comes before the account has opened, in order, and names its account", func() {
			Expect(connect(func(account Account) error {
				first, second := account.Gateway.(OrderedGateway).Accept(said("room", "1")), account.Gateway.Inbound
				Expect(second(ctx, said("room", "2"))).To(Equal(Dispatched))
				Expect(first(ctx)).To(Equal(Dispatched))
				r.drain()
				Expect(r.heard()).To(BeEmpty())
				return nil
			})).To(Succeed())
			r.drain()
			Expect(r.shown()).To(Equal([]string{"re 1", "re 2"}))
			Expect(r.calls[0].message).To(And(HaveField("AccountID", "new"), HaveField("Channel", "qa")))
		})

		It("gives a gateway that submits each id once", func() {
			var gateway Gateway
			Expect(connect(func(account Account) error { gateway = account.Gateway; return nil })).To(Succeed())
			for range 2 {
				Expect(gateway.Submit(ctx, say("room", "final").Message)).To(HaveField("PrimaryPlatformMessageID", "1"))
			}
			Expect(r.shown()).To(Equal([]string{"final"}))
		})

		It("names the account that would not open", func() {
			Expect(connect(func(Account) error { return errors.New("bad token") })).To(MatchError(`opening account "new": bad token`))
		})
	})
})
