package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

func isMalformed(err error) bool   { return errors.Is(err, lifecycle.ErrMalformed) }
func isUnsupported(err error) bool { return errors.Is(err, errors.ErrUnsupported) }

var protocolValid = &Rule{
	ID:      "protocol.valid",
	Promise: "answers fit the schema, and each declared capability exists",
	Symptom: "The engine cannot read an answer, and has to treat the send as unknown.",
	Cause:   "An id is a number and not a string, a kind is misspelt, or a capability is declared with no method behind it.",
	Fix:     "Answer as protocol/schema.json says, once for each call, and declare only what is there.",
	check: func(q *inquiry) {
		if q.Ending == crashsim.CutOff {
			q.because("the adapter writes more than the limits in docs/limits.md allow").report("%s.", capitalized(q.Reason))
		}
		for _, c := range q.Calls {
			switch isHook := c.Op == crashsim.OpAfterSendSuccess || c.Op == crashsim.OpAfterCommit; {
			case isMalformed(c.Err):
				q.because("an answer to "+string(c.Op)+" does not fit the schema", c.End.Seq).report("%s.", capitalized(c.Err.Error()))
			case isUnsupported(c.Err) && c.Op != crashsim.OpRender && c.Op != crashsim.OpClose:
				q.because(string(c.Op)+" is declared or required, and not there", c.End.Seq).report("%s answered that there is no such method.", c.Op)
			case c.Op == crashsim.OpDeliver && q.declared.Delivery.Prepared && len(q.postsOf(c)) > 0:
				q.because("delivery.prepared is declared, and deliver posts without the send context", seqsOf(q.postsOf(c))...).
					report("%s was posted by deliver itself, so no crash can be recovered from.", q.postsOf(c)[0])
			case isHook && c.Err != nil:
				q.because("a hook fails", c.End.Seq).warnIf(true).report("%s failed with %.200q.", c.Op, c.Err.Error())
			}
		}
		for _, err := range q.Malformed {
			if strings.HasPrefix(err.Error(), "inbound") {
				q.because("an inbound call does not fit the schema").report("%s.", capitalized(err.Error()))
			} else if strings.HasPrefix(err.Error(), "submit") {
				q.because("a submit call does not fit the schema").report("%s.", capitalized(err.Error()))
			} else {
				q.because("the adapter answers twice, or with the wrong id").report("The adapter wrote a %s.", err)
			}
		}
		for _, s := range q.compared {
			// Only markdown with a link is sure to hold something that every platform can format.
			formatted := slices.ContainsFunc(s.Payloads, func(p crashsim.Payload) bool { return p.Format == lifecycle.Markdown && len(p.Links) > 0 })
			tried := slices.ContainsFunc(s.posts, func(p *post) bool { return p.Forms&fake.FormMarkup != 0 }) ||
				slices.ContainsFunc(s.requests(), func(r *fake.Request) bool { return r.Forms&fake.FormMarkup != 0 || !r.Acknowledged() })
			if formatted && !tried && len(q.missing(s)) == 0 {
				q.because("text.markdown is declared, and markdown is sent as plain text", seqsOf(s.posts)...).
					warnIf(s == q.lastEdit).report("%s has no formatting.", s.posts[0])
			}
			_, hasVoice := q.Profile.Kinds[fake.Voice]
			asVoice := slices.ContainsFunc(s.requests(), func(r *fake.Request) bool { return r.Forms&fake.FormVoice != 0 })
			if hasVoice && s.Message.Payloads[0].Kind() == lifecycle.UnitVoice && !asVoice {
				q.because("attachments.voice is declared, and a voice note is sent as a file", seqsOf(s.posts)...).warnIf(true).
					report("%s is no voice note.", s.posts[0])
			}
		}
	},
}

func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return string(text[0]-'a'+'A') + text[1:]
}
