package conformance

import (
	"maps"
	"slices"
	"strings"

	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// proof ties a capability to the rules whose breach, in a case that uses it, counts
// against it. A name that ends in a dot stands for a family.
type proof struct {
	*scenarios.Capability
	rules []string
	// cleanOnly leaves out the cases with trouble, where those rules break for
	// reasons that have nothing to do with the content.
	cleanOnly bool
}

var content = []string{"content.", "delivery.", "protocol.valid"}

// methods holds the capabilities that a case shows only if it comes to call them.
var methods = []*scenarios.Capability{scenarios.Reconcile, scenarios.Edit, scenarios.Delete, scenarios.NativeStream}

var proofs = []proof{
	{scenarios.Chunking, content, true},
	{scenarios.Markdown, content, true},
	{scenarios.Upload, content, true},
	{scenarios.RemoteURL, content, true},
	{scenarios.Voice, content, true},
	{scenarios.Cards, content, true},
	{scenarios.Reply, []string{"routing.reply"}, false},
	{scenarios.Quote, []string{"routing.reply"}, false},
	{scenarios.Threads, []string{"routing.thread"}, false},
	{scenarios.Edit, []string{"receipt.usable", "live.one-final", "protocol.valid"}, false},
	{scenarios.Delete, []string{"receipt.usable", "live.no-orphan", "protocol.valid"}, false},
	{scenarios.NativeStream, []string{"live.", "protocol.valid"}, false},
	{scenarios.Progress, []string{"live."}, false},
	{scenarios.Stale, []string{"live."}, false},
	{scenarios.FreshOnNotFound, []string{"live."}, false},
	{scenarios.Silent, []string{"routing.silent"}, false},
	{scenarios.IdempotencyKey, []string{"idempotency.", "delivery.no-duplicate"}, false},
	{scenarios.Reconcile, []string{"reconcile.", "protocol.valid"}, false},
	{scenarios.RetryAfter, []string{"failure.retry-after"}, false},
	{scenarios.Fallback, []string{"fallback."}, false},
	{scenarios.Hooks, []string{"protocol.valid"}, false},
	{scenarios.Direct, []string{"content.", "delivery.", "routing.", "receipt.", "protocol.valid"}, false},
	{scenarios.Prepared, []string{"delivery.", "protocol.valid"}, false},
	{scenarios.Origin, []string{"origin."}, false},
	{scenarios.Receive, []string{"inbound.", "origin.self-echo"}, false},
}

// notDriven is taken only from a bridge: an adapter could excuse itself from any rule with it.
func (s *survey) notDriven() map[string]string {
	if !s.Bridged {
		return nil
	}
	return s.described.NotDriven
}

func (e *evidence) capabilities() (capabilities []reports.Capability) {
	reasons := maps.Clone(e.Setup.NotDriven)
	for _, p := range proofs {
		c := reports.Capability{Name: p.Name, State: reports.StateNotDeclared, PlatformAllows: p.Allowed(e.profile), Reason: reasons[p.Name]}
		delete(reasons, p.Name)
		if c.Reason != "" {
			c.State = reports.StateNotTested
		} else if p.Declared(e.Setup.Declared) {
			c.State = p.state(e.Records)
		}
		capabilities = append(capabilities, c)
	}
	for _, name := range slices.Sorted(maps.Keys(reasons)) {
		capabilities = append(capabilities, reports.Capability{Name: name, State: reports.StateNotTested, PlatformAllows: true, Reason: reasons[name]})
	}
	return capabilities
}

// tests names the capabilities that the case can prove or break.
func (r *result) tests() (names []string) {
	if r.runs == 0 || r.Inconclusive != "" {
		return nil
	}
	troubled := len(r.Plan.Faults)+len(r.Plan.Crashes) > 0
	for _, p := range proofs {
		used := slices.Contains(r.exercised, p.Capability) || slices.Contains(r.Uses, p.Capability) && !slices.Contains(methods, p.Capability)
		if used && (!p.cleanOnly || !troubled) {
			names = append(names, p.Name)
		}
	}
	return names
}

func (p proof) state(records []*record) reports.State {
	state := reports.StateNotTested
	for _, r := range records {
		switch {
		case !slices.Contains(r.Tests, p.Name):
		case slices.ContainsFunc(r.Violations, p.brokenBy):
			return reports.StateBroken
		case len(r.Violations) == 0:
			state = reports.StateProven
		}
	}
	return state
}

func (p proof) brokenBy(v reports.Violation) bool {
	return slices.ContainsFunc(p.rules, func(name string) bool { return strings.HasPrefix(v.Rule, name) })
}
