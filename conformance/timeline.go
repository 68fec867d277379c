package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

// screenful is the most events in the timeline of a failure.
const screenful = 12

var routineOps = []crashsim.Op{crashsim.OpOpen, crashsim.OpClose, crashsim.OpRender, crashsim.OpAfterSendSuccess, crashsim.OpAfterCommit}

// timeline tells a history in order. Unless it is to be whole, it keeps to the
// evidence and what stands nearest to that.
func timeline(h *crashsim.History, evidence []int, whole bool) (events []reports.Event) {
	notes := append(slices.Clone(h.Notes), inboundNotes(h)...)
	for _, c := range h.Calls {
		routine := slices.Contains(routineOps, c.Op)
		notes = append(notes, crashsim.Note{Moment: c.Start, Actor: "engine", Text: "calls " + describeCall(c), Routine: routine})
		if !c.Cut {
			notes = append(notes, crashsim.Note{Moment: c.End, Actor: "adapter", Text: describeAnswer(c), Routine: routine})
		}
	}
	ids := map[int]string{}
	for _, message := range h.Ledger.Messages {
		ids[message.Serial] = message.ID
	}
	for _, r := range h.Ledger.Requests {
		notes = append(notes, crashsim.Note{Moment: r.Moment, Actor: "platform", Text: describeRequest(r, ids, h.Profile), Routine: r.Effect == fake.Other || r.Effect == fake.Receive})
	}
	slices.SortFunc(notes, func(a, b crashsim.Note) int { return a.Seq - b.Seq })
	if !whole {
		notes = nearest(notes, evidence)
	}
	for _, note := range notes {
		events = append(events, reports.Event{
			AtMs: note.At.Sub(h.Start).Milliseconds(), Actor: note.Actor, Text: withoutSecrets(note.Text, h), Evidence: slices.Contains(evidence, note.Seq),
		})
	}
	return events
}

func nearest(notes []crashsim.Note, evidence []int) []crashsim.Note {
	if len(evidence) > screenful/2 {
		evidence = slices.Concat(evidence[:screenful/4], evidence[len(evidence)-screenful/4:])
	}
	notes = slices.DeleteFunc(notes, func(n crashsim.Note) bool { return n.Routine && !slices.Contains(evidence, n.Seq) })
	distance := func(n crashsim.Note) int {
		least := 1 << 30
		for _, seq := range evidence {
			least = min(least, max(seq-n.Seq, n.Seq-seq))
		}
		if n.Actor == "harness" {
			return 0
		}
		return least
	}
	slices.SortStableFunc(notes, func(a, b crashsim.Note) int { return distance(a) - distance(b) })
	notes = notes[:min(len(notes), screenful)]
	slices.SortFunc(notes, func(a, b crashsim.Note) int { return a.Seq - b.Seq })
	return notes
}

func describeCall(c *crashsim.Call) string {
	text := string(c.Op)
	switch c.Op {
	case crashsim.OpSend, crashsim.OpReconcile:
		if c.Preview == 0 {
			text += fmt.Sprintf(" for i%d, unit %d, attempt %d", c.Step+1, c.Unit, c.Attempt)
		}
	case crashsim.OpEdit, crashsim.OpDelete:
		text += " for " + shortID(c.Part.PlatformMessageID)
	default:
	}
	if c.Preview > 0 {
		text += ", for the preview"
	}
	if c.Fallback {
		text += ", as a fallback"
	}
	if len(c.Landed) > 0 {
		text += ", with " + describeParts(c.Landed) + " landed"
	}
	return text
}

func describeAnswer(c *crashsim.Call) string {
	var text string
	switch failure, isFailure := errors.AsType[*lifecycle.Failure](c.Err); {
	case errors.Is(c.Err, errors.ErrUnsupported):
		return "has no " + string(c.Op)
	case isFailure:
		text = fmt.Sprintf("fails: %s, sent: %s", failure.Kind, cmp.Or(failure.Sent, lifecycle.SentMaybe))
		if failure.RetryAfterMs > 0 {
			text += fmt.Sprintf(", retry after %dms", failure.RetryAfterMs)
		}
		text += ", " + rules.Excerpt(failure.Message)
	case c.Err != nil:
		text = fmt.Sprintf("fails: %.70q", c.Err.Error())
	case c.Op == crashsim.OpRender:
		text = fmt.Sprintf("answers, units: %d", c.Units)
	default:
		text = "answers " + cmp.Or(string(c.Finding), "ok")
	}
	if len(c.Parts) > 0 {
		text += ", with " + describeParts(c.Parts)
	}
	return text
}

func describeParts(parts []lifecycle.Part) string {
	var ids []string
	for _, part := range parts[:min(len(parts), 3)] {
		ids = append(ids, cmp.Or(shortID(part.PlatformMessageID), "(no id)"))
	}
	if len(parts) > len(ids) {
		ids = append(ids, fmt.Sprintf("%d more", len(parts)-len(ids)))
	}
	return strings.Join(ids, ", ")
}

func shortID(id string) string {
	const longest, kept = 20, 10
	if len(id) <= longest {
		return id
	}
	return fmt.Sprintf("%.*s…", kept, id)
}

var wireEndings = map[fake.FaultKind]string{
	fake.CloseBefore: "closes the connection", fake.CloseAfter: "closes the connection",
	fake.ResetBefore: "resets the connection", fake.ResetAfter: "resets the connection",
	fake.ServerErrorBefore: "answers with a server error", fake.ServerErrorAfter: "answers with a server error",
	fake.ProxyBefore: "a proxy answers 502", fake.ProxyAfter: "a proxy answers 502", fake.ProxyTimeout: "a proxy answers 504",
	fake.Portal: "a proxy answers 200, with a page",
	fake.Slow:   "it was held up on its way", fake.CutBody: "cuts the answer short", fake.Hang: "holds the answer back",
	fake.Swallow: "never answers", fake.FreezeBefore: "never answers", fake.FreezeAfter: "never answers",
}

func describeRequest(r fake.Request, ids map[int]string, profile *fake.Profile) string {
	var messages []string
	for _, serial := range r.Messages {
		messages = append(messages, shortID(ids[serial]))
	}
	var did []string
	switch which := strings.Join(messages, ", "); {
	case r.Repeat:
		did = append(did, "knows the key, from "+which)
	case r.Applied && r.Effect == fake.Post && r.Text == "":
		did = append(did, "posts a file as "+which)
	case r.Applied && r.Effect == fake.Post:
		did = append(did, "posts "+rules.Excerpt(r.Text)+" as "+which)
	case r.Applied && which != "":
		did = append(did, string(r.Effect)+"s "+which)
	case r.Applied:
		did = append(did, "takes it")
	}
	switch ending := wireEndings[r.Fault]; {
	case ending != "" && len(did) == 0:
		did = append(did, "does not apply it; "+ending)
	case ending != "":
		did = append(did, ending)
	case r.Wait > 0 && !profile.WaitUnstated:
		did = append(did, "asks for a wait of "+r.Wait.String())
	case r.Refusal != nil:
		did = append(did, fmt.Sprintf("answers %.70q", cmp.Or(r.Refusal.Text, r.Refusal.Code)))
	}
	if r.Enclosed {
		r.Endpoint += ", in the response to the push"
	}
	return r.Endpoint + ": " + cmp.Or(strings.Join(did, "; "), "answers")
}
