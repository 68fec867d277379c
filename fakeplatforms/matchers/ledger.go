package matchers

import (
	"fmt"
	"strings"

	"github.com/onsi/gomega/format"
	"github.com/onsi/gomega/types"

	fake "github.com/conform/conform/fakeplatforms"
)

// ledgerMatcher claims something of a ledger. The claim is worded to follow "to".
type ledgerMatcher struct {
	claim string
	holds func(fake.Ledger) (bool, error)
}

func (m ledgerMatcher) Match(actual any) (bool, error) {
	ledger, err := ledgerOf(actual)
	if err != nil {
		return false, err
	}
	return m.holds(ledger)
}

func (m ledgerMatcher) FailureMessage(actual any) string {
	return "Expected the platform to " + m.claim + describe(actual)
}

func (m ledgerMatcher) NegatedFailureMessage(actual any) string {
	return "Expected the platform not to " + m.claim + describe(actual)
}

type inChat struct {
	chat    string
	matcher types.GomegaMatcher
}

func (m inChat) Match(actual any) (bool, error) {
	if _, err := ledgerOf(actual); err != nil {
		return false, err
	}
	return m.matcher.Match(m.narrow(actual))
}

func (m inChat) FailureMessage(actual any) string {
	return fmt.Sprintf("In chat %s:\n%s", m.chat, m.matcher.FailureMessage(m.narrow(actual)))
}

func (m inChat) NegatedFailureMessage(actual any) string {
	return fmt.Sprintf("In chat %s:\n%s", m.chat, m.matcher.NegatedFailureMessage(m.narrow(actual)))
}

func (m inChat) narrow(actual any) fake.Ledger {
	ledger, _ := ledgerOf(actual)
	return fake.Ledger{
		Messages: keep(ledger.Messages, func(message fake.Message) bool { return message.Chat == m.chat }),
		Requests: keep(ledger.Requests, func(request fake.Request) bool { return request.Chat == m.chat }),
	}
}

func ledgerOf(actual any) (fake.Ledger, error) {
	if world, ok := actual.(*fake.World); ok && world != nil {
		return world.Ledger(), nil
	}
	if ledger, ok := actual.(fake.Ledger); ok {
		return ledger, nil
	}
	return fake.Ledger{}, fmt.Errorf("this matcher takes a *fakeplatforms.World or its Ledger, and got\n%s", format.Object(actual, 1))
}

func describe(actual any) string {
	ledger, _ := ledgerOf(actual)
	return list("The bots' messages that show", shown(ledger), describeMessage) + list("The requests", ledger.Requests, describeRequest)
}

func list[T any](title string, items []T, line func(T) string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s (%d):", title, len(items))
	for _, item := range items {
		out.WriteString("\n" + format.Indent + line(item))
	}
	return out.String()
}

func describeMessage(m fake.Message) string {
	line := fmt.Sprintf("%q as %s in chat %s", m.Text, m.ID, m.Chat) + when(m.Thread != "", "in thread "+m.Thread) +
		when(m.ReplyTo != "", "in reply to "+m.ReplyTo) + when(m.Silent, "silent") + when(m.Edited, "edited")
	for _, file := range m.Files {
		line += fmt.Sprintf(", with the file %q", file.Name)
	}
	return line
}

func describeRequest(r fake.Request) string {
	line := fmt.Sprintf("%s %q", r.Effect, r.Endpoint) + when(r.Applied, "applied") + when(r.Repeat, "a repeat of its key") +
		when(r.Fault != "", "met "+string(r.Fault)) + when(r.Early, "before a rate limit's wait was over")
	if r.Refusal != nil {
		line += ", refused as " + r.Refusal.Name
	}
	return line
}

func when(holds bool, remark string) string {
	if holds {
		return ", " + remark
	}
	return ""
}
