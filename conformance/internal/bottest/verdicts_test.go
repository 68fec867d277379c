package bottest_test

import (
	"context"
	"crypto/rand"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/reports"
)

// subject is a bot, and the cases to put it through.
type subject struct {
	name, platform, focus, prompt string
	ways
}

func pong(string) []string          { return []string{"pong"} }
func inTwo(text string) []string    { return []string{"One moment.", "You said: " + text} }
func inThree(string) []string       { return []string{"Ready.", "Steady.", "Go."} }
func atRandom(string) []string      { return []string{strings.Map(noDigits, rand.Text())} }
func noDigits(r rune) rune          { return max(r, 'A') }
func (s subject) onMatrix() subject { s.platform = "matrix"; return s }

var sound = []struct {
	subject
	guarantee reports.Guarantee
}{
	{subject{name: "answers, and then acknowledges"}, reports.AtLeastOnce},
	{subject{name: "drops what may have landed", ways: ways{dropsDoubts: true}}, reports.AtMostOnce},
	{subject{name: "apologizes for that, and quotes the question", focus: "@post$", ways: ways{dropsDoubts: true, apologizes: true}}, reports.AtMostOnce},
	{subject{name: "has a key for each post"}.onMatrix(), reports.ExactlyOnce},
	{subject{name: "answers a command with three messages", prompt: "/start", ways: ways{words: inThree}}, reports.AtLeastOnce},
	{subject{name: "never says the same twice", ways: ways{words: atRandom}}.onMatrix(), reports.ExactlyOnce},
	{subject{name: "streams a model's answer into a preview", ways: ways{asksModel: true, previews: true}}, reports.AtLeastOnce},
	{subject{name: "keeps its preview while its answer is in doubt", focus: "long.*crash-after-final",
		ways: ways{asksModel: true, previews: true, afresh: true, dropsDoubts: true}}, ""},
	{subject{name: "has the model go on after a kill", focus: "at-model|mid-stream", ways: ways{asksModel: true, resumes: true}}, ""},
	{subject{name: "answers only in rooms", focus: "crash", ways: ways{onlyInRooms: true}}, reports.AtLeastOnce},
	{subject{name: "polls only now and then", focus: "direct/crash-after-post", ways: ways{idles: time.Second}}, reports.AtLeastOnce},
	{subject{name: "greets every room when it starts", focus: "crash", ways: ways{words: pong, announces: true}}.onMatrix(), reports.ExactlyOnce},
	{subject{name: "slowly answers another bot in a direct chat", focus: "pair", ways: ways{botsInDirect: true, delay: 400 * time.Millisecond}}, ""},
	{subject{name: "drops the posts that its client has queued", focus: "crowd.*crash", ways: ways{dropsDoubts: true, sideBySide: true, queues: true}}, reports.AtMostOnce},
	{subject{name: "cannot run beside itself", focus: "after@post|pair", ways: ways{single: true}}, reports.AtLeastOnce},
	{subject{name: "answers in its response to a push", focus: "^bot/short/direct/(.*ack|.*post)$", ways: ways{encloses: true}}, reports.AtMostOnce},
	{subject{name: "empties its outbox between long polls", focus: "^bot/short/direct/(crash-before-post|5xx-before@post)", ways: ways{outbox: true}}, ""},
	{subject{name: "ends each answer after a long pause", focus: "direct/(clean|close-after)", ways: ways{words: inTwo, gap: 1300 * time.Millisecond, sideBySide: true}}, ""},
}

var faulty = []struct {
	subject
	rule, cause string
}{
	{subject{name: "acknowledges first", focus: "refusal", ways: ways{acksFirst: true}}, "inbound.no-loss", "acknowledged before it is answered"},
	{subject{name: "acknowledges first, and thinks", focus: "after-ack", ways: ways{acksFirst: true, delay: 700 * time.Millisecond}}, "inbound.no-loss", "acknowledged before"},
	{subject{name: "marks a message as seen first", focus: "at-model", ways: ways{marksFirst: true, asksModel: true}}, "inbound.no-loss", "not taken up again"},
	{subject{name: "drops what waits at its start", focus: "after-answer", ways: ways{dropsWaiting: true}}, "inbound.no-loss", "while the bot is down"},
	{subject{name: "drops what comes while it is busy", focus: "burst.*clean", ways: ways{sideBySide: true, dropsWhenBusy: true, delay: 50 * time.Millisecond}}, "inbound.no-loss", "busy"},
	{subject{name: "drops what waits as it sets its webhook", focus: "after-answer", ways: ways{encloses: true, dropsWaiting: true, idles: 60 * time.Millisecond}}, "inbound.no-loss", "while the bot is down"},
	{subject{name: "leaves its outbox after a start until a message comes", focus: "^bot/short/direct/rate.*refusal", ways: ways{outbox: true, waitsForMessage: true}}, "inbound.no-loss", "on disk at a start"},
	{subject{name: "posts again only when a message comes", focus: "5xx-before@post", ways: ways{outbox: true, waitsForMessage: true}}, "delivery.no-loss", "only when another message"},
	{subject{name: "answers a push only in its first response", focus: "reset-before@ack", ways: ways{encloses: true, marksFirst: true}}, "inbound.no-loss", "response that held"},
	{subject{name: "gives up at a rate limit", focus: "^bot/short/direct/rate-limit@post$", ways: ways{givesUp: true}}, "delivery.no-loss", "would have passed"},
	{subject{name: "gives up where a key would help", focus: "close-before@post", ways: ways{givesUp: true}}.onMatrix(), "delivery.no-loss", "can tell"},
	{subject{name: "never splits", focus: "long.*clean", ways: ways{asksModel: true, neverSplits: true}}, "delivery.no-loss", "refuses what the bot posts"},
	{subject{name: "cuts a long answer short", focus: "long.*clean", ways: ways{asksModel: true, cutsShort: true}}, "delivery.no-loss", "never posted"},
	{subject{name: "retries under a new key", focus: "close-after@post", ways: ways{newKeys: true}}.onMatrix(), "delivery.no-duplicate", "may have landed"},
	{subject{name: "does that only in threads", focus: "thread/close-after", ways: ways{newKeysInThreads: true}}.onMatrix(), "delivery.no-duplicate", "may have landed"},
	{subject{name: "has a new key after a crash", focus: "crash-after-post", ways: ways{newKeys: true, words: atRandom}}.onMatrix(), "delivery.no-duplicate", "before a crash"},
	{subject{name: "starts an answer over", focus: "rate-limit@post2", ways: ways{words: inTwo, startsOver: true}}, "delivery.no-duplicate", "made again"},
	{subject{name: "forgets its position", focus: "after-answer", ways: ways{newKeys: true, forgetsPosition: true}}.onMatrix(), "inbound.once", "before a restart"},
	{subject{name: "answers a repeat", focus: "repeat", ways: ways{newKeys: true}}.onMatrix(), "inbound.once", "offers again"},
	{subject{name: "handles a chat's messages side by side", focus: "burst.*slow", ways: ways{sideBySide: true}}, "delivery.order", "handled side by side"},
	{subject{name: "takes the newest message first", focus: "burst.*slow", ways: ways{newestFirst: true}}, "delivery.order", "oldest first"},
	{subject{name: "posts its pieces side by side", focus: "^bot/.*slow", ways: ways{words: inThree, piecesSideBySide: true}}, "delivery.order", "posted side by side"},
	{subject{name: "keeps the chat in one place", focus: "crowd.*clean", ways: ways{sideBySide: true, sharesChat: true, delay: 30 * time.Millisecond}}, "routing.target", "one place"},
	{subject{name: "does that with no echo", focus: "crowd.*clean", ways: ways{words: pong, sideBySide: true, sharesChat: true, delay: 30 * time.Millisecond}}, "routing.target", "one place"},
	{subject{name: "loses the thread in a retry", focus: "thread/rate", ways: ways{dropsThreadLater: true}}, "routing.thread", "second attempt"},
	{subject{name: "ignores a wait", focus: "^bot/short/direct/rate-limit@post$", ways: ways{ignoresWait: true}}, "failure.retry-after", "before the wait is over"},
	{subject{name: "posts again with no pause", focus: "outage@post", ways: ways{restless: true}}, "failure.no-storm", "failed post"},
	{subject{name: "polls again with no pause", focus: "outage@receive", ways: ways{restless: true}}, "failure.no-storm", "failed poll"},
	{subject{name: "retries a refusal for ever", focus: "error-blocked", ways: ways{retriesRefusals: true}}, "delivery.settles", "holds up all other chats"},
	{subject{name: "exits at an error", focus: "5xx", ways: ways{exits: true}}, "delivery.settles", "ends the process"},
	{subject{name: "stops polling at an error", focus: "refuse@", ways: ways{stopsPolling: true}}, "delivery.settles", "stops taking messages"},
	{subject{name: "leaves a lock", focus: "crash-after-post", ways: ways{keepsLock: true}}, "delivery.settles", "cannot start"},
	{subject{name: "forgets its preview", focus: "mid-stream", ways: ways{asksModel: true, previews: true, forgetsPreview: true}}, "live.no-orphan", "crash"},
	{subject{name: "answers itself", ways: ways{hearsItself: true}}.onMatrix(), "origin.self-echo", "own messages"},
	{subject{name: "answers other bots", focus: "pair", ways: ways{hearsBots: true}}.onMatrix(), "origin.echo-dropped", "another bot"},
	{subject{name: "posts an error with its token", focus: "close-before@post", ways: ways{tellsToken: true}}, "secret.no-leak", "in a message"},
}

var warned = []struct {
	subject
	rule string
}{
	{subject{name: "never answers in a thread", focus: "thread", ways: ways{dropsThread: true}}, "routing.thread"},
	{subject{name: "waits out the account's rate limit chat by chat", focus: "crowd.*rate", ways: ways{words: pong, sideBySide: true, staggers: 350 * time.Millisecond}}.onMatrix(), "failure.retry-after"},
	{subject{name: "answers other bots where it must ask to hear them", focus: "pair", ways: ways{hearsBots: true}}, "origin.echo-dropped"},
}

func TestBots(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "whole bots")
}

// wave begins all of its runs when the first is asked for, since a run is nearly all silence.
type wave struct {
	runs  []func() (*reports.Report, error)
	begun sync.Once
}

func (w *wave) begin() {
	if suite, _ := GinkgoConfiguration(); len(suite.FocusStrings) == 0 && suite.LabelFilter == "" {
		for _, run := range w.runs {
			go func() { _, _ = run() }()
		}
	}
}

// A bot can flood only if it gets the processor, so those that do are kept from the crowd.
var crowd, floods wave

// outcome gives a way to wait for a bot's report.
func (s subject) outcome() func() *reports.Report {
	run := sync.OnceValues(func() (*reports.Report, error) {
		dir, err := os.MkdirTemp("", "bots")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		options := conformance.Options{Platform: "telegram", Patience: 1500 * time.Millisecond}
		if s.platform != "" {
			options.Platform = s.platform
		}
		if s.focus != "" {
			options.Focus = regexp.MustCompile(s.focus)
		}
		return conformance.RunBot(context.Background(), &testBot{ways: s.ways, dir: dir}, conformance.BotOptions{Options: options, Prompt: s.prompt})
	})
	w := map[bool]*wave{false: &crowd, true: &floods}[s.restless || s.hearsItself]
	w.runs = append(w.runs, run)
	return func() *reports.Report {
		GinkgoHelper()
		w.begun.Do(w.begin)
		report, err := run()
		Expect(err).NotTo(HaveOccurred())
		Expect(reports.WriteTerminal(GinkgoWriter, report, false)).To(Succeed())
		return report
	}
}

var _ = Describe("A whole bot", func() {
	for _, bot := range sound {
		outcome := bot.outcome()
		It("passes if it "+bot.name, func() {
			report := outcome()
			Expect(report.Verdict).To(Equal(reports.Certified))
			Expect(report.Warnings).To(BeEmpty())
			Expect(string(report.Certificate.Guarantee)).To(HavePrefix(string(bot.guarantee)))
		})
	}

	for _, bot := range faulty {
		outcome := bot.outcome()
		It("breaks "+bot.rule+" if it "+bot.name, func() {
			report := outcome()
			Expect(report.Verdict).To(Equal(reports.Broken))
			Expect(report.Failures[0].Rule).To(Equal(bot.rule))
			Expect(report.Failures[0].Cause).To(ContainSubstring(bot.cause))
			Expect(report.Failures[0].Fix).To(Equal(rules.FindForBots(bot.rule).Fix))
			Expect(report.Failures[0].Timeline).NotTo(BeEmpty())
		})
	}

	for _, bot := range warned {
		outcome := bot.outcome()
		It("is only warned if it "+bot.name, func() {
			report := outcome()
			Expect(report.Verdict).To(Equal(reports.Certified))
			Expect(report.Warnings).To(ConsistOf(HaveField("Rule", bot.rule)))
		})
	}

	cohort := subject{focus: "crash-(before|after)-post", ways: ways{acksFirst: true}}.outcome()
	It("crashes in one cohort if it handles chats side by side", func() {
		Expect(cohort().Stats).To(And(HaveField("Crashes", BeNumerically(">", 4)), HaveField("Kills", BeNumerically("<", 4))))
	})

	enclosing := subject{focus: "long.*(crash-after-final|rate-limit@post)", ways: ways{encloses: true, asksModel: true}}.outcome()
	It("meets trouble at its own requests, and none at a post in its response to a push", func() {
		Expect(enclosing().Summary).To(Equal(reports.Summary{Passed: 1, Skipped: 1}))
		Expect(enclosing().Certificate.Bot.Unseen).To(ContainElements(HavePrefix("faults and crashes at a post in the response"), ContainSubstring("crash-after-final")))
	})

	ponderous := subject{focus: "burst.*slow", ways: ways{sideBySide: true, delay: 200 * time.Millisecond}}.outcome()
	It("has a post held up for longer if its answers take longer", func() {
		held := And(HaveField("Text", ContainSubstring("held up")), HaveField("AtMs", BeNumerically(">=", 1600)))
		Expect(ponderous().Failures).To(ConsistOf(HaveField("Timeline", ContainElement(held))))
	})

	stumbling := subject{focus: "pair", ways: ways{stumblesAt: []int32{2, 3}}}.outcome()
	It("is still run beside itself after two failed starts", func() {
		Expect(stumbling().Summary).To(Equal(reports.Summary{Passed: 1}))
	})

	It("has a mutant for each rule", func() {
		var broken []string
		for _, bot := range faulty {
			broken = append(broken, bot.rule)
		}
		for _, rule := range rules.ForBots() {
			Expect(broken).To(ContainElement(rule.ID))
		}
	})
})
