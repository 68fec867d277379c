package reports

import (
	"regexp"
	"slices"
	"strings"
)

// sequence is a timeline as a diagram, with the chats that its case left.
type sequence struct {
	Lanes []string
	Steps []step
	// Marked says that some step is evidence.
	Marked bool
	Chats  []chat
}

// step is an event on a lane, or an arrow between that lane and the next.
type step struct {
	Event
	Lane int
	// Shape is "forth" or "back" for an arrow, "alone" for a mark on the lane, and "across"
	// for what befalls them all.
	Shape string
	// Named says that the drawing alone does not tell who the actor is.
	Named bool
}

type chat struct {
	ID       string
	Messages []bubble
}

type bubble struct {
	ChatMessage
	// Evidence says that an event which shows the violation names this message.
	Evidence bool
}

var (
	lanes = []string{"engine", "adapter", "platform", "user"}
	// A whole bot has these in the same places.
	botLanes = []string{"model", "bot", "platform", "user"}
	users    = []string{"human", "other bot", "forger"}
)

// An event names only its actor, so its first words tell who else took part. One that fits
// no row is drawn on its actor's lane.
var arrows = []struct {
	actor    string
	words    *regexp.Regexp
	from, to string
	named    bool
}{
	{"engine", regexp.MustCompile(`^(calls |answers: )`), "engine", "adapter", false},
	{"adapter", regexp.MustCompile(``), "adapter", "engine", false},
	{"platform", regexp.MustCompile(`^(offers |a forged push )`), "platform", "adapter", false},
	{"platform", regexp.MustCompile(`^\S+( \S+)?: `), "adapter", "platform", false},
	{"platform", regexp.MustCompile(`^takes the ack `), "adapter", "platform", true},
	{"bot", regexp.MustCompile(`^asks `), "adapter", "engine", false},
	{"model", regexp.MustCompile(``), "engine", "adapter", false},
	{"user", regexp.MustCompile(``), "user", "platform", true},
}

func (p *reportPage) sequenceOf(timeline []Event, messages []ChatMessage) sequence {
	names := lanes
	if p.Certificate.Bot != nil {
		names = botLanes
	}
	s := sequence{Lanes: names[:len(names)-1], Chats: chatsOf(messages, timeline)}
	for _, event := range timeline {
		if slices.Contains(users, event.Actor) {
			s.Lanes = names
		}
		s.Steps, s.Marked = append(s.Steps, stepOf(event)), s.Marked || event.Evidence
	}
	return s
}

func stepOf(event Event) step {
	actor := event.Actor
	if slices.Contains(users, actor) {
		actor = "user"
	}
	lane := max(slices.Index(lanes, actor), slices.Index(botLanes, actor))
	if lane < 0 {
		return step{Event: event, Shape: "across", Named: true}
	}
	for _, arrow := range arrows {
		if arrow.actor == actor && arrow.words.MatchString(event.Text) {
			from, to := slices.Index(lanes, arrow.from), slices.Index(lanes, arrow.to)
			shape := map[bool]string{true: "forth", false: "back"}[from < to]
			return step{Event: event, Lane: min(from, to), Shape: shape, Named: arrow.named}
		}
	}
	return step{Event: event, Lane: lane, Shape: "alone"}
}

func chatsOf(messages []ChatMessage, timeline []Event) (chats []chat) {
	named := map[string]bool{}
	for _, event := range timeline {
		if event.Evidence {
			for word := range strings.FieldsSeq(event.Text) {
				named[strings.TrimRight(word, ",;")] = true
			}
		}
	}
	for _, message := range messages {
		i := slices.IndexFunc(chats, func(c chat) bool { return c.ID == message.Chat })
		if i < 0 {
			i, chats = len(chats), append(chats, chat{ID: message.Chat})
		}
		chats[i].Messages = append(chats[i].Messages, bubble{message, named[message.ID]})
	}
	return chats
}
