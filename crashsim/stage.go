package crashsim

import (
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// NoticeCode is the code in the origin of every notice that a plan sends.
const NoticeCode = "agent_failed_before_reply"

const (
	// Question is what the human asks. A quote is of part of it.
	Question = "Could you tell me where my order is, please?"
	quoted   = "where my order is"
)

var stages atomic.Int64

// stage is the setting of one case: its world and its accounts. All
// of it survives a crash.
type stage struct {
	name string
	dirs *stateDirs
	// reusesDirs is for random plans, which come in great numbers. A failure is confirmed alone,
	// in a new folder.
	reusesDirs bool
	listens    bool
	shelf      *shelf
	profile    *fake.Profile
	world      *fake.World
	bots       []*fake.Account
	accounts   []lifecycle.Account
	// stranger is a bot that the adapter does not run. It is nil unless the plan has it speak.
	stranger *fake.Account
	chats    map[fake.ChatKind]string
	thread   string
}

func newStage(server *fake.Server, plan *Plan, r *Runner) (*stage, error) {
	s := &stage{
		name:  "c" + strconv.FormatInt(stages.Add(1), 10),
		shelf: &r.shelf, dirs: &r.dirs, reusesDirs: plan.Tentative && !plan.Alone,
		listens: plan.Listens, profile: server.Profile(), world: server.NewWorld(),
		chats: map[fake.ChatKind]string{},
	}
	if slices.ContainsFunc(plan.Faults, func(f Fault) bool { return f.Kind == Refuse }) {
		if err := s.world.Plug(); err != nil {
			return s, err
		}
	}
	for range plan.Accounts() {
		s.bots = append(s.bots, s.world.AddAccount())
	}
	if plan.Listens {
		s.setForListening(plan)
	}
	for i, bot := range s.bots {
		if plan.KeepsFields {
			bot.KeepFields()
		}
		id := s.name + "a" + strconv.Itoa(i+1)
		stateDir, err := s.dirs.take(id, s.reusesDirs)
		if err != nil {
			return s, err
		}
		s.accounts = append(s.accounts, lifecycle.Account{ID: id, Connection: bot.Settings(), StateDir: stateDir, Receive: plan.Listens, Config: r.options.Config})
	}
	return s, nil
}

// setForListening makes all the chats and bots before an adapter can ask which there are.
func (s *stage) setForListening(plan *Plan) {
	s.target(Route{Chat: fake.Direct})
	for _, step := range plan.Steps {
		if step.Do != Restart {
			s.target(step.Route)
		}
		if step.Do == Hear && step.Says.FromBot && s.stranger == nil {
			s.stranger = s.world.AddAccount()
		}
	}
	for _, bot := range s.bots {
		bot.HearBots()
	}
}

func (s *stage) close() {
	s.world.Close()
	for _, account := range s.accounts {
		s.dirs.giveBack(account.StateDir, s.reusesDirs)
	}
}

// message sets the scene for a step, and builds the message that it sends.
func (s *stage) message(index int, step Step, channel string) (lifecycle.Message, error) {
	message := lifecycle.Message{
		ID:        s.name + "m" + strconv.Itoa(index+1),
		Channel:   channel,
		AccountID: s.accounts[step.Account].ID,
		Direction: lifecycle.Outbound,
		Target:    s.target(step.Route),
		Silent:    step.Route.Silent,
		Timestamp: lifecycle.MillisOf(time.Now()),
	}
	s.chatter(message.Target, step.Backlog)
	if step.Do != Hear && step.Do != Block {
		message.Relation = s.relation(step.Route, message.Target)
	}
	if step.Live != nil || step.Route.Reply != NoReply {
		// A native stream may have to name whom it is for, and a reply whom it answers.
		message.Sender = &lifecycle.Sender{ID: s.bots[0].Human()}
	}
	for _, payload := range step.Payloads {
		attachments, err := s.attachments(payload.Files)
		if err != nil {
			return message, err
		}
		message.Payloads = append(message.Payloads, lifecycle.Payload{
			Text: payload.Text, Format: payload.Format, Attachments: attachments, Card: payload.Card,
		})
		if payload.Notice {
			message.Origin = lifecycle.GatewayFailure(NoticeCode)
		}
	}
	return message, nil
}

var targetKinds = map[fake.ChatKind]lifecycle.TargetKind{
	fake.Direct: lifecycle.TargetDirect, fake.Group: lifecycle.TargetGroup, fake.Forum: lifecycle.TargetChannel, fake.Own: lifecycle.TargetDirect,
}

func (s *stage) target(route Route) lifecycle.Target {
	kind := s.profile.ChatFor(route.Chat)
	// A world has one human, and so one direct chat. Where a room stands in for that, a bot may listen to only one.
	if kind == fake.Direct || s.listens {
		route.Chat = kind
	}
	if s.chats[route.Chat] == "" {
		s.chats[route.Chat] = s.world.AddChat(kind)
		s.world.Say(fake.Message{Chat: s.chats[route.Chat], Text: "Hello."})
	}
	chat := s.chats[route.Chat]
	if !route.InThread {
		return lifecycle.Target{Kind: targetKinds[kind], ID: chat}
	}
	if s.thread == "" {
		s.thread = s.world.Say(fake.Message{Chat: chat, Text: "Orders", OpensThread: true})
	}
	return lifecycle.Target{Kind: lifecycle.TargetThread, ID: chat, ParentID: chat, ThreadID: s.profile.ThreadIDs.Of(s.thread)}
}

func (s *stage) kindOf(chat string) fake.ChatKind {
	for kind, id := range s.chats {
		if id == chat && kind == fake.Own {
			return fake.Direct
		} else if id == chat {
			return s.profile.ChatFor(kind)
		}
	}
	return ""
}

func (s *stage) relation(route Route, target lifecycle.Target) *lifecycle.Relation {
	switch {
	case route.Reply != NoReply:
		asked := s.world.Say(fake.Message{Chat: target.ID, Thread: target.ThreadID, Text: Question, Deleted: route.Reply == ReplyToDeleted})
		// Answering whatever came last must not pass for answering the question.
		s.chatter(target, 1)
		return answering(asked, target, route.Reply)
	case route.Relation == lifecycle.RelationFollowup:
		return &lifecycle.Relation{Kind: route.Relation, SessionKey: s.name}
	case route.Relation != "":
		return &lifecycle.Relation{Kind: route.Relation, Reason: "cron"}
	default:
		return nil
	}
}

func answering(asked string, target lifecycle.Target, reply Reply) *lifecycle.Relation {
	relation := &lifecycle.Relation{Kind: lifecycle.RelationReply, InboundMessageID: asked, ThreadID: target.ThreadID}
	if reply != NoReply {
		relation.ReplyToID = asked
	}
	if reply == QuoteReply {
		relation.Quote = quoted
	}
	return relation
}

func (s *stage) chatter(target lifecycle.Target, count int) {
	for range count {
		s.world.Say(fake.Message{Chat: target.ID, Thread: target.ThreadID, Text: "And another thing."})
	}
}

func (s *stage) attachments(files []File) (attachments []lifecycle.Attachment, err error) {
	for _, file := range files {
		attachment := lifecycle.Attachment{Kind: file.Kind, Name: file.Name, MimeType: file.MimeType}
		if file.Remote {
			attachment.URL = s.world.Host(file.File)
		} else if attachment.Path, err = s.shelf.path(file.File); err != nil {
			return nil, err
		}
		attachments = append(attachments, attachment)
	}
	return attachments, nil
}
