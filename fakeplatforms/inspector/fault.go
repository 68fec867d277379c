package inspector

import (
	"fmt"
	"slices"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// defaultFaultWait is the wait of a rate limit, a hang or a slow request that names none.
const defaultFaultWait = 2 * time.Second

var (
	faultEffects = []fake.Effect{fake.Post, fake.Edit, fake.Delete, fake.Upload, fake.Transfer, fake.Lookup, fake.Receive, fake.Other}
	waitingKinds = []fake.FaultKind{fake.Throttle, fake.Hang, fake.Slow}
	instantKinds = []fake.FaultKind{
		fake.CloseBefore, fake.CloseAfter, fake.ResetBefore, fake.ResetAfter, fake.CutBody,
		fake.ServerErrorBefore, fake.ServerErrorAfter, fake.ProxyBefore, fake.ProxyAfter, fake.ProxyTimeout, fake.Portal,
	}
)

// armedFault is what the next request with an effect meets.
type armedFault struct {
	text   string
	effect fake.Effect
	fault  fake.Fault
}

// parseFault reads EFFECT=KIND[:WAIT]. Its error starts with the text.
func parseFault(text string, profile *fake.Profile) (armedFault, error) {
	effect, kind, _ := strings.Cut(text, "=")
	if !slices.Contains(faultEffects, fake.Effect(effect)) {
		return armedFault{}, fmt.Errorf("%s: write EFFECT=KIND, such as post=close-after. The effects are %s", text, listOf(faultEffects))
	}
	fault, err := parseKind(kind, profile)
	if err != nil {
		return armedFault{}, fmt.Errorf("%s: %w", text, err)
	}
	return armedFault{text, fake.Effect(effect), fault}, nil
}

func parseKind(text string, profile *fake.Profile) (fault fake.Fault, err error) {
	name, wait, timed := strings.Cut(text, ":")
	refusal, native := strings.CutPrefix(name, "error-")
	switch kind := fake.FaultKind(name); {
	case !profile.CanMeet(kind):
	case slices.Contains(waitingKinds, kind):
		if fault = (fake.Fault{Kind: kind, Wait: defaultFaultWait}); timed {
			if fault.Wait, err = time.ParseDuration(wait); err != nil || fault.Wait <= 0 {
				return fault, fmt.Errorf("write a wait above zero, such as %s:5s", kind)
			}
		}
		return fault, nil
	case timed:
		return fault, fmt.Errorf("only %s take a wait", listOf(waitingKinds))
	case name == "none":
		return fault, nil
	case slices.Contains(instantKinds, kind):
		return fake.Fault{Kind: kind}, nil
	case native && profile.Refusal(refusal) != nil:
		return fake.Fault{Kind: fake.NativeError, Error: refusal}, nil
	}
	return fault, fmt.Errorf("%s has no such fault. Its kinds are %s", profile.Name, listOf(faultKinds(profile)))
}

func faultKinds(profile *fake.Profile) []fake.FaultKind {
	kinds := slices.Concat([]fake.FaultKind{"none"}, instantKinds, waitingKinds)
	kinds = slices.DeleteFunc(kinds, func(kind fake.FaultKind) bool { return !profile.CanMeet(kind) })
	for _, refusal := range profile.Refusals {
		kinds = append(kinds, fake.FaultKind("error-"+refusal.Name))
	}
	return kinds
}
