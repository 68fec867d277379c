package inspector

import fake "github.com/conform/conform/fakeplatforms"

// description is a platform as it stands, less its ledger.
type description struct {
	Access
	User  string `json:"user"`
	Bots  []bot  `json:"bots"`
	Chats []chat `json:"chats"`
	// Seq is that of the ledger's latest entry.
	Seq          int              `json:"seq"`
	Faults       []string         `json:"faults"`
	FaultEffects []fake.Effect    `json:"faultEffects"`
	FaultKinds   []fake.FaultKind `json:"faultKinds"`
	WaitingKinds []fake.FaultKind `json:"waitingKinds"`
}

type bot struct {
	ID         string            `json:"id"`
	Connection map[string]string `json:"connection"`
	Listening  bool              `json:"listening"`
}

type chat struct {
	ID   string        `json:"id"`
	Kind fake.ChatKind `json:"kind"`
	// User is the human in it.
	User string `json:"user"`
}

func (p *Platform) describe() description {
	d := description{
		Access: p.access(), User: p.firstBot().Human(), Chats: p.chats(), Seq: p.journal.latest(),
		Faults: p.listFaults().Faults, FaultEffects: faultEffects, FaultKinds: faultKinds(p.profile), WaitingKinds: waitingKinds,
	}
	for _, account := range p.world.Accounts() {
		d.Bots = append(d.Bots, botOf(account))
	}
	return d
}

func botOf(account *fake.Account) bot {
	return bot{ID: account.UserID, Connection: account.Settings(), Listening: account.Listening()}
}

func chatOf(c *fake.Chat) chat { return chat{c.ID, c.Kind, c.Human} }

func (p *Platform) chats() (all []chat) {
	p.world.Look(func(chats []*fake.Chat) {
		for _, c := range chats {
			all = append(all, chatOf(c))
		}
	})
	return all
}
