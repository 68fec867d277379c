package inspector

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/wakeup"
)

// The most bots and chats that the API adds to a world. Every event is kept for each bot.
const (
	maxBots  = 100
	maxChats = 1000
)

var chatKinds = []fake.ChatKind{fake.Direct, fake.Group, fake.Forum}

// Platform is the inspector's world on one server.
type Platform struct {
	server  *fake.Server
	profile *fake.Profile
	journal journal
	faults  faultQueue

	// mu keeps an action from straddling a reset.
	mu      sync.Mutex
	world   *fake.World
	targets map[string]string
}

// Access is what a client needs to use a platform.
type Access struct {
	Platform string `json:"platform"`
	// Connection is the settings of the first bot.
	Connection map[string]string `json:"connection"`
	// Targets has the ids of a direct, a group and a forum chat, and of a thread in the forum.
	Targets map[string]string `json:"targets"`
}

func newPlatform(server *fake.Server) *Platform {
	p := &Platform{server: server, profile: server.Profile()}
	p.journal.grown = map[interest]*wakeup.Signal{}
	p.populate()
	return p
}

// World is the platform's world until the next reset. Its Arm, Intercept and Watch would
// displace the inspector's own, so arm faults with [Platform.Arm].
func (p *Platform) World() *fake.World {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.world
}

// Access holds until the next reset.
func (p *Platform) Access() Access {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.access()
}

func (p *Platform) access() Access {
	return Access{Platform: p.profile.Name, Connection: p.firstBot().Settings(), Targets: maps.Clone(p.targets)}
}

func (p *Platform) populate() {
	p.world, p.targets = p.server.NewWorld(), map[string]string{}
	p.world.Watch(&p.journal)
	p.world.Intercept(p.faults.next)
	for _, kind := range chatKinds {
		if p.targets[string(kind)] = p.targets[string(fake.Direct)]; kind == fake.Direct || !p.profile.NoRooms {
			p.targets[string(kind)] = p.world.AddChat(p.profile.ChatFor(kind))
		}
	}
	// The bots come after the thread, so that no event waits for them.
	p.targets["thread"] = p.world.Say(fake.Message{Chat: p.targets["forum"], Text: "A thread", OpensThread: true})
	p.addAccount()
	p.addAccount()
}

func (p *Platform) addAccount() *fake.Account {
	account := p.world.AddAccount()
	account.HearBots()
	return account
}

// firstBot is the one under test, and secondBot the one that speaks to it.
func (p *Platform) firstBot() *fake.Account  { return p.world.Accounts()[0] }
func (p *Platform) secondBot() *fake.Account { return p.world.Accounts()[1] }

func (p *Platform) findBot(id string) (*fake.Account, error) {
	var ids []string
	for _, account := range p.world.Accounts() {
		if account.UserID == id {
			return account, nil
		}
		ids = append(ids, account.UserID)
	}
	return nil, fmt.Errorf("there is no bot %q: choose from %s", id, listOf(ids))
}

// findChat takes a chat's id, or the name of a target. Only within a Look can the chat's messages be read.
func (p *Platform) findChat(name string) (found *fake.Chat, _ error) {
	id := cmp.Or(p.targets[name], name)
	p.world.Look(func(chats []*fake.Chat) {
		if i := slices.IndexFunc(chats, func(c *fake.Chat) bool { return c.ID == id }); i >= 0 {
			found = chats[i]
		}
	})
	if found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("there is no chat %q: give a chat's id, or one of %s", name, listOf(chatKinds))
}

func (p *Platform) reset() description {
	p.world.Close()
	// A poll of the closed world would never be answered.
	p.server.CutConnections()
	p.journal.clear()
	p.faults.clear()
	p.populate()
	return p.describe()
}

func (p *Platform) addBot(struct{}) (bot, error) {
	if len(p.world.Accounts()) >= maxBots {
		return bot{}, fmt.Errorf("a platform has at most %d bots: reset it to add more", maxBots)
	}
	return botOf(p.addAccount()), nil
}

type newChat struct {
	Kind fake.ChatKind `json:"kind"`
}

func (p *Platform) addChat(body newChat) (chat, error) {
	if !slices.Contains(chatKinds, body.Kind) {
		return chat{}, fmt.Errorf("there is no kind of chat %q: choose from %s", body.Kind, listOf(chatKinds))
	}
	if len(p.chats()) >= maxChats {
		return chat{}, fmt.Errorf("a platform has at most %d chats: reset it to add more", maxChats)
	}
	added, err := p.findChat(p.world.AddChat(body.Kind))
	if err != nil {
		return chat{}, err
	}
	return chatOf(added), nil
}

type webhook struct {
	URL string `json:"url"`
	Bot string `json:"bot"`
}

func (p *Platform) setWebhook(body webhook) (bot, error) {
	account, err := p.findBot(cmp.Or(body.Bot, p.firstBot().UserID))
	if err != nil {
		return bot{}, err
	}
	if err := account.MoveWebhook(body.URL); err != nil {
		return bot{}, fmt.Errorf("cannot push events to %q: %w", body.URL, err)
	}
	return botOf(account), nil
}
