package crashsim

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// say has a message written that every account is to be told of. Step is -1 for one that is
// no step's own.
func (x *execution) say(step int, message fake.Message) *Said {
	said := &Said{Step: step, Moment: x.stage.world.Mark(), accepted: make([]bool, len(x.stage.bots))}
	x.mu.Lock()
	x.history.Said = append(x.history.Said, said)
	message.Label = len(x.history.Said)
	x.mu.Unlock()
	if !message.FromBot {
		message.Sender = x.stage.bots[0].Human()
	}
	if said.ChatKind = x.stage.kindOf(message.Chat); said.ChatKind != fake.Direct && x.stage.profile.Inbound.MentionsOnly {
		message.Mentions = x.history.Bots
	}
	said.Message = message
	if step >= 0 && x.plan.Steps[step].Says.Forged != fake.Genuine {
		said.Forged, said.givenUp = true, true
		said.ID = x.stage.bots[x.plan.Steps[step].Account].Forge(message, x.plan.Steps[step].Says.Forged)
	} else {
		said.ID = x.stage.world.Say(message)
	}
	return said
}

// remark has the human write something that gets no answer.
func (x *execution) remark(target lifecycle.Target, text string) *Said {
	text = fmt.Sprintf("n%dx %s", len(x.history.Said), text)
	return x.say(-1, fake.Message{Chat: target.ID, Thread: target.ThreadID, Text: text})
}

// speak has a step's utterance written, unless an earlier life did.
func (x *execution) speak(i int) error {
	step, record := x.plan.Steps[i], &x.history.Steps[i]
	if record.spoken {
		return nil
	}
	record.spoken = true
	says, target := step.Says, record.Message.Target
	message := fake.Message{Chat: target.ID, Thread: target.ThreadID, Text: says.Text, MentionsLast: says.MentionsLast}
	if says.FromBot {
		message.FromBot, message.Sender = true, x.stage.stranger.UserID
	}
	if says.Mentions {
		message.Mentions = []string{record.Bot}
	}
	if says.NearMentions {
		message.Text += " Or ask " + strings.Join(nearMentions(x.stage.bots[step.Account].Identity, x.stage.profile), " or ")
	}
	if says.File != nil {
		message.Files = []fake.File{*says.File}
	}
	if says.AfterEchoes {
		x.repeatPostsOf(record.Bot)
	}
	if says.Replies {
		message.ReplyTo = x.stage.world.Say(fake.Message{Chat: target.ID, Thread: target.ThreadID, Text: "Are you there?"})
	}
	if says.Tag != NoTag {
		return x.relay(i, message)
	}
	asked := x.say(i, message)
	record.Message.Relation = answering(asked.ID, target, step.Route.Reply)
	return nil
}

// nearMentions gives words that hold a bot's name or id, and are about someone else.
func nearMentions(bot fake.Identity, profile *fake.Profile) []string {
	name := cmp.Or(bot.Name, bot.UserID)
	words := []string{"@" + name + "2", "my" + name + "s"}
	if bot.Name != "" && !profile.Inbound.BareMentions {
		words = append(words, "help@"+name+".example", "@"+bot.UserID+"2")
	}
	return words
}

func (x *execution) repeatPostsOf(bot string) {
	x.note("platform", "announces the bot's own messages again")
	for _, post := range x.stage.world.Ledger().Messages {
		if post.Sender == bot {
			x.stage.world.Repeat(post.Chat, post.ID)
		}
	}
}

// relay says a message again for each tag that an earlier step has left on the platform.
func (x *execution) relay(i int, message fake.Message) error {
	step := x.plan.Steps[i]
	of := x.history.Steps[step.Of]
	native := x.history.Adapter.Capabilities.Origin == lifecycle.OriginNative
	for _, post := range x.stage.world.Ledger().Messages {
		if post.Sender != of.Bot || post.Deleted || native && !x.history.Profile.Kinds[post.Kind()].Taggable {
			continue
		}
		if message.Tag = post.Tag; step.Says.Tag == MangledTag {
			message.Tag = mangled(post.Tag)
		}
		if step.Says.Tag == SameTag && step.Says.FromBot && !native {
			return x.sayAsNotice(i, message)
		}
		x.say(i, message).TagOf = post.Serial
		if step.Says.Tag == MangledTag {
			break
		}
	}
	return nil
}

// sayAsNotice has the stranger send through the engine, which so learns the message's id.
func (x *execution) sayAsNotice(i int, message fake.Message) error {
	x.engine.Attach(strangerID, stranger{say: func() string { return x.say(i, message).ID }}, lifecycle.Capabilities{})
	notice := x.history.Steps[i].Message
	notice.AccountID, notice.Origin, notice.Payloads = strangerID, lifecycle.GatewayFailure(NoticeCode), []lifecycle.Payload{{Text: message.Text}}
	_, err := x.engine.Send(x.life, lifecycle.Request{Message: notice})
	return err
}

const strangerID = "stranger"

// stranger is the adapter of a bot that shares the engine, and is not under test.
type stranger struct {
	lifecycle.Unsupported
	say func() (id string)
}

func (s stranger) Send(context.Context, lifecycle.SendRequest) ([]lifecycle.Part, error) {
	return []lifecycle.Part{{PlatformMessageID: s.say()}}, nil
}

// mangled gives every value in a tag's objects the wrong type. A flat tag loses its values.
func mangled(tag json.RawMessage) json.RawMessage {
	var fields map[string]any
	if json.Unmarshal(tag, &fields) != nil || len(fields) == 0 {
		return nil
	}
	nested := false
	for _, value := range fields {
		inner, _ := value.(map[string]any)
		for key := range inner {
			inner[key], nested = []any{7}, true
		}
	}
	for key := range fields {
		if !nested {
			fields[key] = "{"
		}
	}
	tag, _ = json.Marshal(fields)
	return tag
}

// followUp has what was said in the current steps repeated or reworded, if the plan asks for
// that, and reports whether it did.
func (x *execution) followUp() (did bool) {
	for _, said := range x.history.Said {
		if said.Step < x.step || said.followedUp || said.Forged {
			continue
		}
		says := x.plan.Steps[said.Step].Says
		if says.Repeated {
			x.note("platform", "announces the message again")
			x.stage.world.Repeat(said.Chat, said.ID)
		}
		if says.Reworded {
			x.note("human", "edits the message")
			x.stage.world.Reword(said.Chat, said.ID, said.Text+" Thanks.")
		}
		said.followedUp, did = true, did || says.Repeated || says.Reworded
	}
	return did
}

// Word is the first of its text, by which it is known in any rendering.
func (s *Said) Word() string {
	word, _, _ := strings.Cut(s.Text, " ")
	return word
}

// saidFor finds what an event is about. It goes by the text first, so that a wrong id is
// seen as that and not as a loss.
func (x *execution) saidFor(account int, event lifecycle.Event) *Said {
	text, id := event.Text(), event.Message.ID
	var alike, byID *Said
	for _, said := range x.history.Said {
		switch reads := strings.Contains(text, said.Word()); {
		case reads && said.ID == id && said.Chat == event.Message.Target.ID:
			return said
		case reads && (alike == nil || said.ID == id || alike.ID != id && alike.accepted[account] && !said.accepted[account]):
			alike = said
		case said.ID == id && said.Chat == event.Message.Target.ID:
			byID = said
		}
	}
	if byID != nil || event.Message.Sender != nil && slices.ContainsFunc(x.stage.bots, func(b *fake.Account) bool { return b.UserID == event.Message.Sender.ID }) {
		return byID
	}
	return alike
}
