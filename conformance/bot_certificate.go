package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// certifyBot fills in what a run has shown of a whole bot, from the question to its answer.
func (e *evidence) certifyBot(c *reports.Certificate) {
	habit := e.bot.runner.Habit()
	usual, t := habit.Answers[habit.Home], e.tally(lifecycle.UnitText)
	for _, r := range e.Records {
		for _, v := range r.Violations {
			if t.broken == "" && slices.Contains([]string{"inbound.no-loss", "inbound.once", "delivery.no-loss", "delivery.no-duplicate"}, v.Rule) {
				t.broken = v.Rule
			}
		}
	}
	if e.bot.runner.Encloses() {
		// It is always in doubt of that post, and never makes it again.
		t.parked++
	}
	guarantee, reason := t.choice(e.profile, rules.ExactlyOnce(e.profile, usual.Kind))
	c.Guarantee, c.Kinds = guarantee, []reports.KindGuarantee{{Kind: string(lifecycle.UnitText), Guarantee: guarantee, Reason: reason, Copies: t.copies}}
	c.Origin, c.Capabilities = lifecycle.OriginNone, []reports.Capability{}
	c.Bot = &reports.Bot{Answer: describeAnswerOf(habit, e.bot.runner.Encloses()), Unseen: e.unseen(habit)}
}

// choice says what a bot does when it cannot tell whether a post has landed.
func (t tally) choice(profile *fake.Profile, canTell bool) (reports.Guarantee, string) {
	dilemma := ". " + profile.Title + " cannot tell it, so no bot can rule out both a loss and a copy"
	switch {
	case t.broken != "":
		return reports.None, t.broken + isBroken
	case t.parked > 0 && t.copies > 0:
		return reports.None, "when the bot does not know whether an answer has landed, it sometimes posts it again and sometimes drops it" + dilemma
	case t.parked > 0:
		return reports.AtMostOnce, "the bot chose no copies: it drops an answer when it does not know whether that has landed" + dilemma
	case t.copies > 0:
		return reports.AtLeastOnce, "the bot chose no loss: it posts an answer again when it does not know whether that has landed" + dilemma
	case t.inDoubt == 0 || !canTell:
		return reports.NotShown, "the cases that ran did not leave the bot in doubt both of a post that had landed and of one that had not"
	default:
		return reports.ExactlyOnce, "each message was answered once, whatever failed or crashed"
	}
}

func describeAnswerOf(habit *crashsim.Habit, enclosed bool) string {
	usual := habit.Answers[habit.Home]
	text := "one message"
	if usual.Messages > 1 {
		text = fmt.Sprint(usual.Messages, " messages")
	}
	if usual.Varies {
		text += " or more"
	}
	switch {
	case habit.Endless:
		return "it has no end"
	case usual.Relays > 0:
		text += ", known by the model's words"
	case usual.Echoes > 0:
		text += ", known by the question's marker"
	default:
		text += ", known only by its chat"
	}
	if enclosed {
		text += "; posted by the response to a push"
	} else if habit.Acks {
		text += map[bool]string{true: "; acknowledged before", false: "; acknowledged after"}[habit.AcksFirst] + " it lands"
	}
	return text
}

// unseen words what this run could not show.
func (e *evidence) unseen(habit *crashsim.Habit) []string {
	usual, unseen := habit.Answers[habit.Home], []string{"the bot's own state, and whatever it does besides posting"}
	note := func(holds bool, text string) {
		if holds {
			unseen = append(unseen, text)
		}
	}
	room, thread := crashsim.Route{Chat: fake.Group}, crashsim.Route{Chat: fake.Forum, InThread: true}
	note(habit.Endless, "every fault and crash, since no answer came to an end")
	note(true, fmt.Sprintf("a copy that comes after %.1fs of silence", e.bot.runner.Silence().Seconds()))
	note(!e.profile.NoDirect && habit.Home == room, "direct chats, where the bot does not answer")
	note(!e.profile.NoRooms && habit.Answers[room] == nil, "rooms and two copies in one, since the bot does not answer there")
	note(habit.Answers[room] != nil && e.profile.Threads && habit.Answers[thread] == nil, "threads, where the bot does not answer")
	note(usual.Relays+usual.Echoes == 0, "the order of answers in one chat, since none shows what it answers")
	note(usual.Relays == 0 && usual.Varies, "copies, since answers differ in length")
	note(usual.Relays == 0 && habit.Models, "long and streamed answers, since the bot does not post the model's words")
	note(e.bot.prompt != "" && !strings.Contains(e.bot.prompt, scenarios.MarkerPlace), "a model's part, since the prompt has no "+scenarios.MarkerPlace)
	note(!e.profile.Inbound.Redelivers, "messages that come while the bot is down, since "+e.profile.Title+" does not promise to keep them")
	note(e.profile.WaitUnstated, "rate limits, since "+e.profile.Title+" does not say how long one lasts")
	note(e.bot.runner.Encloses(), "faults and crashes at a post in the response to a push. The bot never learns what comes of one, so a rate limit loses it")
	note(len(habit.Gaps) > 0, "what comes of "+strings.Join(habit.Gaps, ", ")+", which the fake does not model")
	for _, r := range e.Records {
		note(r.Status == reports.Skipped, r.ID+": "+r.Reason)
	}
	return unseen
}
