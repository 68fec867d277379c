package adapters_test

import (
	"bytes"
	"context"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

const (
	failedInbound = "inbound/short/direct/failing-disk"
	replayedPush  = "inbound/short/direct/forged-with-stale"
	// briefly shortens the wait for a message that will not come again.
	briefly = 4 * time.Second
)

// eventMutants have the defects of receiving that a plain question does not show.
var eventMutants = []mutant{
	{"inbound.normalized", "caption of a file", variant{name: "reads no caption", of: telegram, focus: "captioned-image/short/direct/",
		wire: ignoringField("caption")}},
	{"inbound.normalized", "mention in a caption", variant{name: "reads no entities of a caption", of: telegram, focus: "captioned-file/short/room/",
		wire: ignoringField("caption_entities")}},
	{"inbound.no-loss", "with a caption", variant{name: "skips the subtype file_share", of: slack, focus: "captioned-file/short/direct/",
		inbound: skippingFiles}},
	{"inbound.no-loss", "with a caption", variant{name: "skips a message with an attachment", of: discord, focus: "captioned-image/short/direct/",
		inbound: skippingFiles}},
	{"inbound.no-loss", "with a caption", variant{name: "takes only the msgtype m.text", of: matrix, focus: "captioned-image/short/direct/",
		wire: changingAnswer("sync", func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(`"m.image"`), []byte(`""`)) })}},

	{"inbound.normalized", "inside a longer name", variant{name: "takes a longer name for its own", of: telegram, focus: "near-mention/",
		inbound: mentionedBy(`\B@conform\d+_bot`)}},
	{"inbound.normalized", "inside a longer name", variant{name: "takes an e-mail address for a mention", of: telegram, focus: "near-mention/",
		inbound: mentionedBy(`@conform\d+_bot\b`)}},
	{"inbound.normalized", "inside a longer name", variant{name: "finds its nick inside a word", of: irc, focus: "near-mention/",
		inbound: mentionedBy(`\Bbot\d+`)}},
	{"inbound.normalized", "UTF-16", variant{name: "reads an entity's offset as bytes", of: telegram, focus: "late-mention/",
		inbound: readingOffset(func(text string, offset int) bool { return text[offset] == '@' })}},
	{"inbound.normalized", "UTF-16", variant{name: "reads an entity's offset as code points", of: telegram, focus: "late-mention/",
		inbound: readingOffset(func(text string, offset int) bool { return []rune(text)[offset] == '@' })}},

	{"inbound.no-loss", "although its inbound call failed", variant{name: "moves its offset after an error", of: telegram, focus: failedInbound,
		inbound: swallowingErrors, patience: briefly}},
	{"inbound.no-loss", "although its inbound call failed", variant{name: "answers a webhook with 200 after an error", of: slack, focus: failedInbound,
		config: byWebhook, inbound: swallowingErrors, patience: briefly}},
	{"inbound.no-loss", "not passed on again", variant{name: "saves its sync token after an error", of: matrix, focus: failedInbound,
		inbound: swallowingErrors, patience: briefly}},

	{"inbound.authentic", "age of a push", variant{name: "takes a signature of any age", of: slack, focus: replayedPush,
		config: byWebhook, open: changingPush(slackSigner.renew)}},
}

var _ = Describe("a run that receives", Label("events"), func() {
	for _, m := range eventMutants {
		itRuns("names "+m.rule+" for an adapter that "+m.name, m.focus, m.certify, func(report *reports.Report) {
			expectFinding(report.Failures, m.rule, m.cause)
		})
	}

	lenient := variant{of: feishu, config: byWebhook, open: changingPush(feishuSigner.renew)}
	itRuns("only warns of a replay where the platform asks for no check", replayedPush, lenient.certify, func(report *reports.Report) {
		Expect(report.Verdict).To(Equal(reports.Certified))
		expectFinding(report.Warnings, "inbound.authentic", "age of a push")
	})

	swallowing := variant{of: telegram, inbound: swallowingErrors, patience: briefly}
	bridged := func(options conformance.Options) (*reports.Report, error) {
		options.Bridged = true
		return swallowing.certify(options)
	}
	itRuns("only warns of a framework that gives a message up when its handler fails", failedInbound, bridged, func(report *reports.Report) {
		Expect(report.Verdict).To(Equal(reports.Certified))
		expectFinding(report.Warnings, "inbound.no-loss", "although its inbound call failed")
	})

	patient := variant{of: slack, inbound: func(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
		outcome, err := a.gateway.Inbound(ctx, event)
		if err != nil && pause(ctx, time.Second) {
			return a.gateway.Inbound(ctx, event)
		}
		return outcome, err
	}}
	itRuns("certifies an adapter that repeats a failed call before it acknowledges", failedInbound, patient.certify, func(report *reports.Report) {
		expectCertified(report)
	})
})

func ignoringField(name string) wire {
	return changingAnswer("getUpdates", func(body []byte) []byte { return bytes.ReplaceAll(body, []byte(`"`+name+`"`), []byte(`"unread"`)) })
}

func skippingFiles(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	if len(event.Message.Payloads[0].Attachments) > 0 {
		return lifecycle.Dropped, nil
	}
	return a.gateway.Inbound(ctx, event)
}

func mentionedBy(pattern string) hook[lifecycle.Event, lifecycle.Outcome] {
	name := regexp.MustCompile(pattern)
	return changingEvent(func(e *lifecycle.Event) { e.Mentioned = e.Mentioned || name.MatchString(e.Text()) })
}

// readingOffset keeps a mention only if isAt finds its @ at the offset that Telegram gives.
func readingOffset(isAt func(text string, offset int) bool) hook[lifecycle.Event, lifecycle.Outcome] {
	return changingEvent(func(e *lifecycle.Event) {
		before, _, found := strings.Cut(e.Text(), "@")
		e.Mentioned = e.Mentioned && found && isAt(e.Text(), len(utf16.Encode([]rune(before))))
	})
}

func swallowingErrors(ctx context.Context, a *account, event lifecycle.Event) (lifecycle.Outcome, error) {
	outcome, _ := a.gateway.Inbound(ctx, event)
	return outcome, nil
}
