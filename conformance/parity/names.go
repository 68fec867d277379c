package parity

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/conform/conform/crashsim"
)

// names words a world's ids by their place in it, which is the same in its twin.
type names struct{ ids *strings.Replacer }

func namesOf(h *crashsim.History) names {
	known := map[string]string{}
	name := func(id, as string) {
		if id != "" && known[id] == "" {
			known[id] = "<" + as + ">"
		}
	}
	for i, step := range h.Steps {
		message := step.Message
		name(message.Target.ID, "chat")
		name(message.ID, "intent "+strconv.Itoa(i+1))
		name(message.AccountID, "account")
		name(step.Bot, "bot")
		for _, payload := range message.Payloads {
			for _, attachment := range payload.Attachments {
				name(attachment.URL, "address of "+attachment.Name)
				name(attachment.Path, "path of "+attachment.Name)
			}
		}
	}
	counts := map[string]int{}
	for _, m := range h.Ledger.Messages {
		author := "human's message "
		if m.FromBot {
			author = "message "
		}
		counts[author]++
		name(m.Sender, "human")
		for _, id := range append([]string{m.ID}, m.Aliases...) {
			name(id, author+strconv.Itoa(counts[author]))
		}
	}
	for _, secret := range h.Secrets {
		name(secret, "secret")
	}
	// One id may begin another.
	var replacements []string
	for _, id := range slices.SortedFunc(maps.Keys(known), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		replacements = append(replacements, id, known[id])
	}
	return names{strings.NewReplacer(replacements...)}
}

// changing matches a fake's port, a time of day with or without its date, an epoch time and a UUID.
var changing = regexp.MustCompile(`127\.0\.0\.1:\d+|(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(:\d\d(\.\d+)?)?|\b[12]\d{9}(\d{3})?\b|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b`)

func (n names) clean(text string) string {
	return changing.ReplaceAllLiteralString(n.ids.Replace(text), "<varies>")
}
