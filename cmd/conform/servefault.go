package main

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

// faultQueues holds what the next requests of each effect meet.
type faultQueues map[fake.Effect][]fake.Fault

func (q faultQueues) next(request fake.Request) (fault fake.Fault) {
	if queued := q[request.Effect]; len(queued) > 0 {
		fault, q[request.Effect] = queued[0], queued[1:]
	}
	return fault
}

// parseFaults reads flags of the form EFFECT=KIND[:WAIT].
func parseFaults(flags []string, profile *fake.Profile) (faultQueues, error) {
	queues := faultQueues{}
	for _, flag := range flags {
		effect, kind, _ := strings.Cut(flag, "=")
		if !slices.Contains(faultEffects, fake.Effect(effect)) {
			return nil, fmt.Errorf("--fault %s: write EFFECT=KIND, such as post=close-after. The effects are %s", flag, listOf(faultEffects))
		}
		fault, err := parseFault(kind, profile)
		if err != nil {
			return nil, fmt.Errorf("--fault %s: %w", flag, err)
		}
		queues[fake.Effect(effect)] = append(queues[fake.Effect(effect)], fault)
	}
	return queues, nil
}

func parseFault(text string, profile *fake.Profile) (fault fake.Fault, err error) {
	name, wait, timed := strings.Cut(text, ":")
	refusal, native := strings.CutPrefix(name, "error-")
	switch kind := fake.FaultKind(name); {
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
	kinds := slices.Concat([]fake.FaultKind{"none"}, instantKinds, waitingKinds)
	for _, refusal := range profile.Refusals {
		kinds = append(kinds, fake.FaultKind("error-"+refusal.Name))
	}
	return fault, fmt.Errorf("%s has no such fault. Its kinds are %s", profile.Name, listOf(kinds))
}

func listOf[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
