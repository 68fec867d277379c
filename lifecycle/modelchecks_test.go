package lifecycle_test

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"

	. "github.com/conform/conform/lifecycle"
)

func isDraft(p post) bool { return strings.Contains(p.Text, ".draft") }

// givenUp reports whether the engine was entitled to stop trying.
func (p *promise) givenUp() bool { return p.refused || p.troubles >= 8 }

func (o *offer) isSafe() bool {
	select {
	case <-o.safe:
		return true
	default:
		return false
	}
}

// check holds after every action.
func (m *machine) check() {
	delivery := m.can.Delivery
	for _, parked := range m.engine.Parked() {
		p := m.promiseOf(parked.Message.ID)
		p.inLine = false
		helped := delivery.IdempotencyKey || delivery.Reconcile || delivery.ReplayUnknown
		m.Expect(!helped || p.givenUp()).To(BeTrue(), "%s is parked for no reason", p.name)
	}
	copies, latest := map[string]int{}, map[string]int{}
	for _, post := range m.visible() {
		p := m.promiseOf(post.Text)
		// A final that goes afresh may also show in its preview, until that is removed.
		if copies[post.Text]++; p.mode == "" {
			m.checkCopies(p, post.Text, copies[post.Text])
		}
		if position := slices.Index(m.promises, p); p.inLine && !p.refused {
			m.Expect(position).To(BeNumerically(">=", latest[post.Chat]), "%s is out of order", post.Text)
			latest[post.Chat] = position
		}
	}
	for _, o := range m.offers {
		if o.drop == "" && o.isSafe() {
			m.Expect(o.answer.owed).To(BeTrue(), "%s may be acknowledged, and has no answer", o.answer.name)
		}
	}
}

func (m *machine) checkCopies(p *promise, text string, copies int) {
	if !m.can.Delivery.ReplayUnknown {
		m.Expect(copies).To(BeNumerically("<=", 1+p.resends), "%s is doubled", text)
	}
}

func (m *machine) checkDispatch(o *offer) {
	m.Expect(o.drop).To(BeEmpty(), "%s reached the handler", o.answer.name)
	m.Expect(o.isSafe()).To(BeFalse(), "%s is dispatched after its commit", o.answer.name)
	for _, earlier := range m.offers[:slices.Index(m.offers, o)] {
		if earlier.drop == "" && earlier.recorded && !earlier.tried && earlier.answer.chat == o.answer.chat {
			m.Expect(earlier.heard).To(BeTrue(), "%s has overtaken %s", o.answer.name, earlier.answer.name)
		}
	}
}

// checkEnd holds once the engine has had its chance to recover.
func (m *machine) checkEnd() {
	m.Expect(m.store.Unfinished()).To(BeEmpty())
	m.Expect(m.store.OpenRecords()).To(BeEmpty())
	for _, o := range m.offers {
		if o.drop == "" && o.recorded {
			m.Expect(o.answer.owed).To(BeTrue(), "%s was never answered", o.answer.name)
		}
	}
	for _, p := range m.promises {
		intent, _ := m.intentOf(p)
		if p.owed && !p.refused && !p.dismissed {
			m.Expect(intent.Status).To(Equal(StatusSent), "%s is lost", p.name)
		}
		m.checkChat(p, intent)
	}
}

func (m *machine) checkChat(p *promise, intent Intent) {
	delivery := m.can.Delivery
	if intent.Live.Lost && !p.givenUp() {
		findable := delivery.IdempotencyKey || delivery.Reconcile && p.mode != LiveNative
		m.Expect(findable).To(BeFalse(), "the preview of %s is lost for no reason", p.name)
	}
	textOf, copies := map[string]string{}, map[string]int{}
	for _, post := range m.visible() {
		if m.promiseOf(post.Text) != p {
			continue
		}
		m.Expect(post.Chat).To(Equal(p.chat))
		textOf[post.ID] = post.Text
		copies[post.Text]++
		switch {
		case p.mode != "" && p.givenUp():
		case isDraft(post):
			m.Expect(intent.Live.Lost).To(BeTrue(), "the preview %q is left", post.Text)
		default:
			m.Expect(post.Streaming).To(BeFalse(), "the stream of %s is left open", p.name)
			m.checkCopies(p, post.Text, copies[post.Text])
		}
	}
	if intent.Status == StatusSent {
		var named []string
		for _, id := range intent.Receipt.PlatformMessageIDs {
			named = append(named, textOf[id])
		}
		m.Expect(named).To(Equal(p.texts()), "the receipt of %s is untrue", p.name)
	}
}
