package parity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/scenarios"
)

// cause is one way to differ. With no condition, it is a reason for doubt.
type cause struct {
	condition *condition
	what      string
}

// finding is a cause as one pair shows it.
type finding struct {
	cause
	left, right []string
	// fix takes the place of the condition's.
	fix string
}

// judgement is what a pair shows.
type judgement struct {
	// findings has at most one for each condition, and measured the conditions that the pair is evidence for.
	findings []finding
	measured []*condition
	doubt    string
}

func (j judgement) finding(c *condition) *finding {
	if i := slices.IndexFunc(j.findings, func(f finding) bool { return f.condition == c }); i >= 0 {
		return &j.findings[i]
	}
	return nil
}

func (j judgement) causes() (causes []cause) {
	if j.doubt != "" {
		return []cause{{what: j.doubt}}
	}
	for _, f := range j.findings {
		causes = append(causes, f.cause)
	}
	return causes
}

// measure takes the first of the findings that is not nil, and reports whether there is none.
func (j *judgement) measure(c *condition, findings ...*finding) bool {
	j.measured = append(j.measured, c)
	found := cmp.Or(findings...)
	if found != nil {
		found.condition = c
		j.findings = append(j.findings, *found)
	}
	return found == nil
}

// bearsOn gives the conditions that each kind of pair is for, its own first.
var bearsOn = map[kind][]*condition{
	plainSend: {rendering, receipts}, refusedSend: {fallback, oneIntent}, secondSend: {localEffects}, hearing: {localEffects},
	crashedDispatcher: {prepared}, crashedFallback: {oneIntent},
}

// twins is the two latest runs of a pair.
type twins struct {
	*study
	l, r *sketch
	// before is the right side of the pair's parent, if it has one.
	before *sketch
}

func (s *study) judge(p *pair) (j judgement) {
	t := twins{study: s, l: p.left.latest, r: p.right.latest}
	if p.parent != nil {
		t.before = p.parent.right.latest
	}
	if j.doubt = cmp.Or(t.r.Inconclusive, t.l.Inconclusive); j.doubt == "" && t.l.ending != crashsim.Settled {
		j.doubt = fmt.Sprintf("there is nothing to compare with, since a case came to no end (%s): %s", s.leftName(), t.l.reason)
	}
	switch kind := p.kind(); {
	case j.doubt != "":
	case t.r.ending != crashsim.Settled:
		j.measure(bearsOn[kind][0], t.byOutcome("The adapter hangs or dies on one side only."))
	case kind == hearing:
		j.measure(localEffects, t.echo(), gapIn(t.l.followUp, t.r.followUp, differs, "", "The human's next message is taken in another way: %s."))
	case kind == secondSend:
		// A difference in the first message is no effect of it.
		if t.l.sent && t.r.sent && contrast(t.l.requests[:t.l.firstWrites], t.r.requests[:t.r.firstWrites], s.noise.matters) == nil {
			j.measure(localEffects, gapIn(t.l.requests, t.r.requests, s.noise.matters,
				"A second message is sent by other requests, though the first is not.", "The request for a second message differs in %s, though the first one's does not."))
		}
	case kind == crashedDispatcher || kind == crashedFallback:
		j.measure(bearsOn[kind][0], t.afterCrash(p.right.Plan.Crashes[0], !p.left.borrowed))
	default:
		t.judgeSend(&j, kind == refusedSend, p.left.Plan.Steps[0].Do == crashsim.Deliver)
	}
	if f := j.finding(rendering); f != nil && s.unsteady[f.cause] {
		return judgement{doubt: "what humans see changes from run to run on both sides, so the two cannot be compared"}
	}
	return j
}

func (t twins) judgeSend(j *judgement, refused, delivered bool) {
	if delivered && (t.left.has(scenarios.Prepared) || t.right.has(scenarios.Prepared)) {
		if !j.measure(prepared, t.bypass()) {
			return
		}
		if refused && t.Against == nil && t.l.submitted > 1 {
			split := t.byOutcome("The dispatcher hands one fallback over as several intents.")
			split.left = append(split.left, fmt.Sprintf("submitted as %d messages", t.l.submitted))
			j.measure(oneIntent, split)
		}
	}
	// A durable path that gets past a refusal, where the direct one gives up, is a gain.
	gain := t.Against == nil && t.r.sent && !t.l.sent && t.l.refused
	if refused {
		if lost := t.lostInFallback(); (lost != nil || t.r.sent) && !j.measure(fallback, lost) {
			return
		}
	}
	alike := false
	if !gain {
		if unlike := t.unlike(); unlike != nil || t.r.sent {
			alike = j.measure(rendering, unlike)
		}
	}
	if incomplete := t.incompleteReceipt(); incomplete != nil {
		j.measure(receipts, incomplete)
	} else if alike {
		j.measure(receipts, t.lostFromReceipt())
	}
}
