package rules

import (
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

var fallbackComplete = &Rule{
	ID:      "fallback.complete",
	Promise: "when the rich form is refused, every payload still arrives, once, as part of the same intent",
	Symptom: "A message with markup, a card or a voice note arrives in part, or not at all.",
	Cause:   "The fallback covers only the first payload, keeps the refused form, or cuts the message into other units.",
	Fix:     "Report the refusal as invalid_payload, and render the fallback with the same content at each position, in a plain form.",
	check: func(q *inquiry) {
		for _, s := range q.shown() {
			refused := s.refusedForms()
			if !q.declared.Delivery.Fallback || refused == 0 || s.Do == crashsim.Deliver || s.falseSuccess() != nil {
				continue
			}
			var evidence []int
			for _, r := range filter(s.requests(), func(r *fake.Request) bool { return r.Fault == fake.NativeError }) {
				evidence = append(evidence, r.Seq)
			}
			switch missing := q.missing(s); {
			case s.Intent.Status == lifecycle.StatusFailed && len(q.Plan.Faults) == 1:
				// A picture has no plainer form that every platform offers.
				q.because("there is no plainer form of a refused "+formNames[refused], evidence...).warnIf(refused == fake.FormImage).
					report("The message failed with %.200q.", s.Intent.Failure.Error())
			case s.sent() && len(missing) > 0:
				q.because("the fallback leaves out part of the message", evidence...).report("After the refusal, %s never arrived.", missing[0])
			case s.extra > 0 && q.lostAnswers(s) == 0:
				copies := s.postsWith(s.repeated)
				q.because("the fallback repeats what had landed", append(evidence, seqsOf(copies)...)...).report("After the refusal, the user saw %s again.", copies[0])
			}
		}
	},
}

var formNames = map[fake.Form]string{
	fake.FormMarkup: "formatted text", fake.FormCard: "card", fake.FormImage: "image", fake.FormVoice: "voice note", fake.FormFile: "file",
}

var fallbackOnlyOnRefusal = &Rule{
	ID:      "fallback.only-on-refusal",
	Promise: "no fallback follows an unknown outcome or a rate limit",
	Symptom: "A message shows twice, once formatted and once plain, or loses its formatting for no reason.",
	Cause:   "One catch-all handler sends the plain form after any error.",
	Fix:     "Fall back only when the platform has refused the content itself.",
	check: func(q *inquiry) {
		for _, s := range q.sends {
			var failed *fake.Request
			for _, c := range s.calls {
				if c.Op == crashsim.OpRender && c.Fallback && failed != nil && passing(classOf(failed)) {
					q.because("an error that is no refusal of the content is reported as invalid_payload", failed.Seq, c.End.Seq).
						report("The fallback was rendered after %s.", describeFailure(failed))
				}
				failed = lastFailure(c)
				q.checkOwnFallback(c)
			}
		}
	},
}

// checkOwnFallback looks for a plainer copy of a post, sent within the same call.
func (q *inquiry) checkOwnFallback(c *crashsim.Call) {
	posts := filter(c.Requests, func(r *fake.Request) bool { return r.Effect == fake.Post })
	for i := 1; i < len(posts); i++ {
		rich, plain := posts[i-1], posts[i]
		if !passing(classOf(rich)) || rich.Fault == fake.Hang || rich.Forms&^plain.Forms == 0 {
			continue
		}
		for marker := range scenarios.Markers(rich.Text) {
			if strings.Contains(plain.Text, marker) {
				q.because("send falls back by itself after any error", rich.Seq, plain.Seq).report("A plainer form was sent after %s.", describeFailure(rich))
			}
		}
	}
}
