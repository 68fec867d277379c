package rules

import (
	"slices"
	"strings"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

// hearing is one message that one account was to be told of, and all that came of it.
type hearing struct {
	*crashsim.Said
	account int
	// says is nil for a message that is no step's own.
	says *crashsim.Utterance
	room bool
	// calls holds every inbound call about it, and prompts those that pass it on as new.
	calls, prompts []*crashsim.Heard
	// queued holds the calls by which the adapter put it in a queue of its own.
	queued     []*crashsim.Heard
	handovers  []fake.Handover
	dispatches []crashsim.Dispatch
}

func (q *inquiry) findHearings() {
	for _, said := range q.Said {
		for account, bot := range q.Bots {
			h := &hearing{Said: said, account: account, room: said.ChatKind != fake.Direct}
			if said.Step >= 0 {
				h.says = q.Plan.Steps[said.Step].Says
			}
			h.calls = filter(q.Heard, func(c *crashsim.Heard) bool {
				return c.Said == said && c.Account == account && c.Class != lifecycle.ClassQueued
			})
			h.queued = filter(q.Heard, func(c *crashsim.Heard) bool {
				return c.Class == lifecycle.ClassQueued && c.Account == account && c.Start.Seq > said.Moment.Seq && strings.Contains(c.Text(), said.Word())
			})
			h.prompts = filter(h.calls, func(c *crashsim.Heard) bool { return c.Prompts() })
			h.dispatches = filter(q.Dispatches, func(d crashsim.Dispatch) bool { return slices.Contains(h.prompts, d.Heard) })
			h.handovers = filter(q.Ledger.Handovers, func(step fake.Handover) bool {
				return step.Label == said.Label && step.Account == bot && step.Kind == fake.Posted && !step.Again
			})
			q.hearings = append(q.hearings, h)
		}
	}
}

// genuine lists the hearings of messages that are in a chat, and that can be judged.
func (q *inquiry) genuine() []*hearing {
	return filter(q.hearings, func(h *hearing) bool { return !h.Forged && q.filterable(h) })
}

func (h *hearing) String() string { return Excerpt(h.Text) }

func (h *hearing) tagged() bool { return h.says != nil && h.says.Tag != crashsim.NoTag }

// isNotice reports whether it is a bot's failure notice in a room.
func (h *hearing) isNotice() bool {
	return h.FromBot && h.room && h.says.Tag == crashsim.SameTag
}

func (q *inquiry) mentions(h *hearing) bool { return slices.Contains(h.Mentions, q.Bots[h.account]) }

// due reports whether the message must reach the handler. This is the rules' own reading of
// allowBots, so that it judges the engine too.
func (q *inquiry) due(h *hearing) bool {
	mode := q.Plan.AllowBots
	return !h.FromBot || !h.isNotice() && (mode == lifecycle.BotsOn || mode == lifecycle.BotsMentions && q.mentions(h))
}

// missed reports whether a message that was due never reached the handler.
func (q *inquiry) missed(h *hearing) bool {
	return q.Ending == crashsim.Settled && q.due(h) && len(h.dispatches) == 0
}

// permitted is when the adapter was first allowed to acknowledge the message, or 0.
func (h *hearing) permitted() (seq int) {
	for _, c := range slices.Concat(h.queued, h.prompts) {
		if at := c.Answered.Seq; at > 0 && !c.DiskFailed && (seq == 0 || at < seq) {
			seq = at
		}
	}
	return seq
}

// turnedAway reports whether the engine's store failed at the message.
func (h *hearing) turnedAway() bool {
	return slices.ContainsFunc(slices.Concat(h.queued, h.calls), func(c *crashsim.Heard) bool { return c.DiskFailed })
}

// earlyAck is the acknowledgement that took the platform's last copy of the message before
// the adapter had leave to, if one did.
func (h *hearing) earlyAck() *fake.Handover {
	held := map[int]bool{}
	for i, step := range h.handovers {
		if permitted := h.permitted(); permitted > 0 && step.Seq > permitted {
			break
		}
		switch step.Stage {
		case fake.Offered:
			held[step.Event] = true
		case fake.Acknowledged:
			if delete(held, step.Event); len(held) == 0 && !step.Twin {
				return &h.handovers[i]
			}
		}
	}
	return nil
}

// cameInOrder is false for a push to a webhook, which may overtake the one before it.
func (h *hearing) cameInOrder() bool {
	return !slices.ContainsFunc(h.handovers, func(step fake.Handover) bool { return step.Via == fake.ViaWebhook })
}

func (h *hearing) evidence() (seqs []int) {
	for _, c := range h.calls {
		seqs = append(seqs, c.Start.Seq)
	}
	return append(seqs, h.Moment.Seq)
}

// echoOf finds the bot's message that an inbound call is about, if any.
func (q *inquiry) echoOf(c *crashsim.Heard) *post {
	if c.Said != nil {
		return nil
	}
	for _, p := range q.posts {
		if p.Chat == c.Message.Target.ID && p.names(lifecycle.Part{PlatformMessageID: c.Message.ID}) {
			return p
		}
	}
	for marker := range scenarios.Markers(c.Text()) {
		for _, p := range q.posts {
			if strings.Contains(p.Text, marker) || strings.Contains(p.request.Text, marker) {
				return p
			}
		}
	}
	return nil
}
