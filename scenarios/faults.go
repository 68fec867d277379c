package scenarios

import (
	"slices"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
)

// fault is a fake's fault under the name that it has in case ids.
type fault struct {
	name  string
	about string
	fake.Fault
	lasting bool
	// refusal is set for one of the platform's own errors.
	refusal *fake.Refusal
}

func wire(kind fake.FaultKind, about string) fault {
	return fault{name: string(kind), about: about, Fault: fake.Fault{Kind: kind}}
}

func (f fault) taking(wait time.Duration) fault {
	f.Wait = wait
	return f
}

var (
	lostRequest = wire(fake.ResetBefore, "the connection is reset, and the request is not applied")
	lostAnswer  = wire(fake.CloseAfter, "the request is applied, and the connection closed")
	// Two seconds is more than any first backoff that could pass for the wait.
	shortLimit = wire(fake.Throttle, "a rate limit of two seconds").taking(2 * time.Second)

	wireFaults = []fault{
		lostAnswer,
		wire(fake.CloseBefore, "the connection is closed, and the request is not applied"),
		wire(fake.ResetAfter, "the request is applied, and the connection reset"),
		lostRequest,
		wire(fake.CutBody, "the request is applied, and its answer cut short"),
		wire(fake.ServerErrorAfter, "the request is applied, and answered with a server error"),
		wire(fake.ServerErrorBefore, "a server error, and the request is not applied"),
		wire(fake.ProxyAfter, "the request is applied, and a proxy answers 502 with an HTML page"),
		wire(fake.ProxyBefore, "a proxy answers 502 with an HTML page, and the request is not applied"),
		wire(fake.ProxyTimeout, "the request is applied, and a proxy answers 504 with an HTML page"),
		wire(fake.Portal, "a proxy answers 200 with an HTML page, and the request is not applied"),
		shortLimit,
	}

	refuse      = wire(crashsim.Refuse, "the platform's port is closed")
	slow        = wire(fake.Slow, "the request is applied late").taking(250 * time.Millisecond)
	slowDisk    = wire(crashsim.SlowDisk, "the engine is slow to record an inbound message").taking(300 * time.Millisecond)
	stuckDisk   = fault{name: "stuck-disk", about: "the same, for almost as long as any platform waits", Fault: slowDisk.taking(2500 * time.Millisecond).Fault}
	failingDisk = wire(crashsim.FailingDisk, "the engine cannot record an inbound message, and answers with an error")
	briefLimit  = fault{name: "brief-rate-limit", about: "a rate limit of under a second", Fault: fake.Fault{Kind: fake.Throttle, Wait: 400 * time.Millisecond}}
	longerLimit = fault{name: "longer-rate-limit", about: "a rate limit that outlasts the wait which the adapter kept by itself", Fault: fake.Fault{Kind: fake.Throttle}}
	hang        = wire(fake.Hang, "the request is applied, and its answer held back")
	outage      = fault{name: "outage", about: "server errors for as long as the call tries", Fault: fake.Fault{Kind: fake.ServerErrorBefore}, lasting: true}
	longLimit   = fault{name: "long-rate-limit", about: "a rate limit of an hour", Fault: fake.Fault{Kind: fake.Throttle, Wait: time.Hour}}
)

func nativeFault(refusal *fake.Refusal) fault {
	return fault{
		name: "error-" + refusal.Name, Fault: fake.Fault{Kind: fake.NativeError, Error: refusal.Name},
		lasting: refusal.Class != fake.Transient && refusal.Form == 0, refusal: refusal,
	}
}

func wireFaultsOf(profile *fake.Profile) []fault {
	return slices.DeleteFunc(slices.Clone(wireFaults), func(f fault) bool { return !profile.CanMeet(f.Kind) })
}

// faultsOf lists the faults that any post on the platform may meet.
func faultsOf(options Options) []fault {
	faults := wireFaultsOf(options.Profile)
	for _, refusal := range options.Profile.Refusals {
		if refusal.Form == 0 {
			faults = append(faults, nativeFault(refusal))
		}
	}
	return faults
}

// permanent picks a refusal that any post may meet, and that no retry or fallback gets past.
func permanent(faults []fault) fault {
	for _, f := range faults {
		if f.refusal != nil && (f.refusal.Class == fake.NotFound || f.refusal.Class == fake.Permission) {
			return f
		}
	}
	return faults[len(faults)-1]
}

// fits reports whether a request with that effect could really meet the fault.
func (f fault) fits(effect fake.Effect) bool {
	switch {
	case effect == fake.Post:
		return true
	case effect == fake.Transfer:
		// Such a URL is outside the API, and answers with nothing but a status.
		return f.refusal == nil && f.Kind != fake.Throttle && f.Kind != fake.Portal
	case f.refusal != nil:
		return f.refusal.Class == fake.Auth || f.refusal.Class == fake.Transient
	default:
		// An edit or a delete has nothing to read in an answer but its status.
		return f.Kind != fake.Portal || effect != fake.Edit && effect != fake.Delete
	}
}

// kind is what sets one sort of fault apart from another, for a client.
func (f fault) kind() string {
	if f.refusal != nil {
		return string(f.refusal.Class)
	}
	return f.name
}
