package rules

import (
	"fmt"
	"strings"
)

var secretNoLeak = &Rule{
	ID:      "secret.no-leak",
	Promise: "no credential shows in an error, a receipt, a log line or a message",
	Symptom: "The bot's token ends up in logs, bug reports or a chat.",
	Cause:   "An HTTP client's error quotes the URL, or a request is logged whole.",
	Fix:     "Replace the token in every error and log line, and keep requests out of receipts.",
	check: func(q *inquiry) {
		look := func(where, text string, seq int) {
			for _, secret := range q.Secrets {
				if at := strings.Index(text, secret); at >= 0 {
					const before = 60
					q.because("the token is in "+where, seq).report("The token shows in %s: %q.", where, tail(text[:at], before)+"<secret>")
				}
			}
		}
		for _, c := range q.Calls {
			if c.Err != nil {
				look("an error", c.Err.Error(), c.End.Seq)
			}
			for _, part := range c.Parts {
				look("a receipt", fmt.Sprint(part.PlatformMessageID, part.EditToken, part.DeleteToken, part.URL, string(part.Raw)), c.End.Seq)
			}
		}
		for _, line := range q.Leaks {
			look("a log line", line, 0)
		}
		for _, p := range q.posts {
			look("a message", p.Text, p.request.Seq)
			look("a message", strings.Join(p.Links, " "), p.request.Seq)
		}
	},
}
