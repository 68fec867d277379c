package fakeplatforms

// Handover is one step in getting an event to a bot.
type Handover struct {
	Moment
	Stage Stage
	Via   Transport
	// Account is the bot's user id. Message is the serial of the event's message.
	Account string
	Event   int
	Kind    EventKind
	Message int
	Label   int
	// Twin and Again are as on the Event. Forged marks one that the platform never sent.
	Twin, Again, Forged bool
	// Offers counts the offers of the event so far.
	Offers int
	// Fault is the fault that the step met, if any.
	Fault FaultKind
}

// Stage is a step of a handover.
type Stage string

// The stages.
const (
	Offered Stage = "offer"
	// Acknowledged is the bot's word that it has the event, which is then never offered again.
	Acknowledged Stage = "ack"
	// Missed is a deadline that passed, or a push that was refused.
	Missed Stage = "miss"
)

// Transport is the way that an event takes to a bot.
type Transport string

// The transports.
const (
	ViaPoll    Transport = "poll"
	ViaSocket  Transport = "socket"
	ViaWebhook Transport = "webhook"
)

// InterceptHandovers lets choose pick the fault for each offer and acknowledgement.
// A freeze acts as on a request. Any other fault loses the step, and breaks the
// connection that it was to go by. Choose runs with the world locked.
func (w *World) InterceptHandovers(choose func(Handover) Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.interceptHandover = choose
}

// hand takes one step of a handover, as far as its fault lets it. It reports whether
// the step got across.
func (w *World) hand(stage Stage, via Transport, event *Event) (fault Fault, across bool) {
	if w.frozen {
		return Fault{Kind: FreezeBefore}, false
	}
	if stage == Offered {
		event.Offers++
	}
	step := Handover{
		Moment: w.mark(), Stage: stage, Via: via, Account: event.Bot.UserID, Event: event.Number,
		Kind: event.Kind, Message: event.Message.Serial, Label: event.Message.Label,
		Twin: event.Twin, Again: event.Again, Forged: event.Number == 0, Offers: event.Offers,
	}
	if w.interceptHandover != nil && stage != Missed {
		fault = w.interceptHandover(step)
	}
	step.Fault, w.frozen = fault.Kind, fault.Kind.freezes()
	across = fault.Kind == "" || fault.Kind == FreezeAfter
	if across && stage == Acknowledged {
		event.settled, event.open = true, false
	}
	w.recordHandover(step, event)
	w.wake()
	return fault, across
}

// Crossed reports whether the step reached the other side.
func (h Handover) Crossed() bool { return h.Fault == "" || h.Fault == FreezeAfter }
