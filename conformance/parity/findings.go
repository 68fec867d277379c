package parity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// Each method here looks for one way in which twins differ, and gives nil if they do not.

func (t twins) byOutcome(what string) *finding {
	return &finding{cause: cause{what: what}, left: t.l.outcome(), right: t.r.outcome()}
}

// gapIn words a contrast: as other if the items are not the same ones, and else by format, with the field.
func gapIn(left, right []item, matters matters, other, format string) *finding {
	g := contrast(left, right, matters)
	if g == nil {
		return nil
	}
	if g.field != "" {
		other = fmt.Sprintf(format, placeOf(g.title, g.field).field)
	}
	return &finding{cause: cause{what: other}, left: g.left, right: g.right}
}

// breach is a rule that the right side breaks, whatever the left does.
func (t twins) breach(before *sketch, prefixes ...string) *finding {
	v := t.r.broken(before, prefixes...)
	if v == nil {
		return nil
	}
	found := t.byOutcome(fmt.Sprintf("The rule %s is broken: %s.", v.Rule.ID, v.Cause))
	found.right, found.fix = append(found.right, v.Message), v.Rule.Fix
	return found
}

func (t twins) echo() *finding {
	return gapIn(t.l.echo, t.r.echo, func(_ string, left, right fake.Field) bool {
		return left.Value != right.Value && (right.Value == "yes" || t.Against != nil)
	}, "", "The bot's own message %s on one side only.")
}

// unlike compares what humans see before the requests, since that says more.
func (t twins) unlike() *finding {
	if t.l.sent != t.r.sent {
		return t.byOutcome("One side sends the message, and the other fails.")
	}
	return cmp.Or(
		gapIn(t.l.chat, t.r.chat, differs, "Humans see another number of messages.", "What humans see differs: %s."),
		gapIn(t.l.requests, t.r.requests, t.noise.matters, "The same messages are made by other requests.", "The requests differ in the field %s."),
	)
}

func (t twins) lostInFallback() *finding {
	if t.l.sent && !t.r.sent {
		return t.byOutcome("When the rich form is refused, one side falls back and the other gives up.")
	}
	if t.Against != nil {
		return gapIn(t.l.chat, t.r.chat, func(string, fake.Field, fake.Field) bool { return false }, "The fallback has another number of messages.", "")
	}
	return t.breach(t.before, "fallback.complete", "delivery.no-loss", "delivery.no-duplicate")
}

// incompleteReceipt is for an adapter's two paths. Two adapters are held only to each other.
func (t twins) incompleteReceipt() *finding {
	if t.Against != nil {
		return nil
	}
	found := t.breach(nil, "receipt.complete")
	if found != nil {
		found.left, found.right = t.l.ids(), t.r.ids()
	}
	return found
}

// lostFromReceipt lets the durable path's receipt say more, and drop what is not true.
func (t twins) lostFromReceipt() *finding {
	const what = "The receipts differ in a part's %s."
	if t.Against != nil {
		return gapIn(t.l.receipt, t.r.receipt, differs, "The receipts have other numbers of parts.", what)
	}
	if t.l.broken(nil, "receipt.real") != nil {
		return nil
	}
	var left, right []item
	for _, part := range t.l.receipt {
		if id := part.field(partID); id.Value != "" {
			i := slices.IndexFunc(t.r.receipt, func(other item) bool { return other.field(partID) == id })
			if left, right = append(left, part), append(right, item{title: part.title}); i >= 0 {
				right[len(right)-1] = t.r.receipt[i]
			}
		}
	}
	return gapIn(left, right, func(_ string, left, right fake.Field) bool {
		return left.Value != right.Value && left.Value != "" && left.Value != "no"
	}, "", what)
}

// bypass finds a dispatcher that posts by itself.
func (t twins) bypass() *finding {
	if (t.l.ownPosts > 0) == (t.r.ownPosts > 0) {
		return nil
	}
	way := func(s *sketch) []string {
		if s.ownPosts > 0 {
			return append(outline(s.requests), "posted by deliver, with no intent stored")
		}
		return append(outline(s.requests), "posted by the engine, for a stored intent")
	}
	return &finding{cause: cause{what: "A dispatcher posts without the send context, so no crash can be recovered from."}, left: way(t.l), right: way(t.r)}
}

func (t twins) afterCrash(crash crashsim.Crash, onBothSides bool) *finding {
	if onBothSides {
		if t.l.sent == t.r.sent && len(t.l.chat) == len(t.r.chat) {
			return nil
		}
		return t.byOutcome("The same crash leaves another chat behind.")
	}
	found := t.breach(t.before, "")
	if found != nil {
		found.left, found.right = append([]string{"with no crash:"}, found.left...), append([]string{"killed " + crash.String() + ":"}, found.right...)
	}
	return found
}
