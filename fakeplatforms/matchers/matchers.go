package matchers

import (
	"fmt"
	"slices"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/format"
	"github.com/onsi/gomega/types"

	fake "github.com/conform/conform/fakeplatforms"
)

// ShowExactly succeeds if the bots' messages that a human can see have these texts, in this
// order. Each is a string or a matcher of one. With none, nothing may show.
func ShowExactly(texts ...any) types.GomegaMatcher {
	return onTexts(fmt.Sprintf("show exactly %d message(s)", len(texts)), texts, gomega.HaveExactElements(texts...))
}

// Show succeeds if a human can see a bot's message with this text: a string, or a matcher of one.
func Show(text any) types.GomegaMatcher {
	return onTexts("show", []any{text}, gomega.ContainElement(text))
}

// ShowOnce is [Show] for just one such message. Two fail it, so to say "never", negate Show.
func ShowOnce(text any) types.GomegaMatcher {
	return ledgerMatcher{"show once" + expected(text), func(ledger fake.Ledger) (bool, error) {
		var found []string
		_, err := gomega.ContainElement(text, &found).Match(shownTexts(ledger))
		return len(found) == 1, err
	}}
}

// ShowMessage succeeds if a human can see a bot's message that matches as a
// fakeplatforms.Message, such as by HaveField("Thread", id).
func ShowMessage(matcher types.GomegaMatcher) types.GomegaMatcher {
	return ledgerMatcher{"show a message that matches" + expected(matcher), func(ledger fake.Ledger) (bool, error) {
		return gomega.ContainElement(matcher).Match(shown(ledger))
	}}
}

// HaveRequests succeeds if just so many requests asked for an effect, applied or not.
func HaveRequests(effect fake.Effect, count int) types.GomegaMatcher {
	return ledgerMatcher{fmt.Sprintf("have %d %s request(s)", count, effect), func(ledger fake.Ledger) (bool, error) {
		return len(keep(ledger.Requests, func(r fake.Request) bool { return r.Effect == effect })) == count, nil
	}}
}

// RespectRateLimits succeeds if no request came before the end of a wait that the platform asked for.
func RespectRateLimits() types.GomegaMatcher {
	return ledgerMatcher{"have only requests that waited out each rate limit", func(ledger fake.Ledger) (bool, error) {
		return !slices.ContainsFunc(ledger.Requests, func(r fake.Request) bool { return r.Early }), nil
	}}
}

// InChat gives a matcher only the messages and requests of one chat.
func InChat(chat string, matcher types.GomegaMatcher) types.GomegaMatcher {
	return inChat{chat, matcher}
}

func onTexts(claim string, texts []any, matcher types.GomegaMatcher) ledgerMatcher {
	return ledgerMatcher{claim + expected(texts...), func(ledger fake.Ledger) (bool, error) { return matcher.Match(shownTexts(ledger)) }}
}

func expected(values ...any) (lines string) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			lines += fmt.Sprintf("\n%s%q", format.Indent, text)
		} else {
			lines += "\n" + format.Object(value, 1)
		}
	}
	return lines
}

func shown(ledger fake.Ledger) []fake.Message {
	return keep(ledger.Messages, func(m fake.Message) bool { return m.FromBot && !m.Deleted && !m.OpensThread })
}

func shownTexts(ledger fake.Ledger) (texts []string) {
	for _, message := range shown(ledger) {
		texts = append(texts, message.Text)
	}
	return texts
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}
