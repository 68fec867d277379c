package lifecycle

// Access says who may prompt an account in a chat.
type Access struct {
	AllowBots AllowBots
	// NeedsMention drops what humans write in a room without mentioning the account. It
	// has no bearing on bots.
	NeedsMention bool
}

// AllowBots says which of other bots' messages reach the handler.
type AllowBots string

// The modes. Empty means BotsOff.
const (
	BotsOff      AllowBots = "off"
	BotsMentions AllowBots = "mentions"
	BotsOn       AllowBots = "on"
)

func (a Access) allows(event Event) bool {
	if event.fromBot() {
		return a.AllowBots == BotsOn || a.AllowBots == BotsMentions && event.Mentioned
	}
	return !a.NeedsMention || event.Mentioned || event.Message.Target.Kind == TargetDirect
}

func (i Event) fromBot() bool { return i.Message.Sender != nil && i.Message.Sender.IsBot }
