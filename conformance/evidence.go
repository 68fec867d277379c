package conformance

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
	"github.com/conform/conform/scenarios"
)

// evidence is all that a report is made from. A shard's report carries its own, so that a
// merge comes to its certificate and findings as a whole run does.
type evidence struct {
	Setup setup `json:"setup"`
	// Records is in order of simplicity.
	Records []*record `json:"records"`
	// Unlisted counts the random cases that passed and have no record.
	Unlisted        int `json:"unlisted,omitempty"`
	UnlistedCrashes int `json:"unlistedCrashes,omitempty"`
	Kills           int `json:"kills"`

	profile         *fake.Profile
	partial, replay bool
	// bot is nil for an adapter.
	bot *botSurvey
}

// setup is what all shards of a run have in common.
type setup struct {
	Adapter        string                 `json:"adapter"`
	AdapterVersion string                 `json:"adapterVersion"`
	Platform       string                 `json:"platform"`
	ConformVersion string                 `json:"conformVersion"`
	Seed           uint64                 `json:"seed"`
	Thorough       bool                   `json:"thorough"`
	Isolate        bool                   `json:"isolate"`
	Schedules      int                    `json:"schedules"`
	Focus          string                 `json:"focus"`
	OwnStories     bool                   `json:"ownStories,omitempty"`
	Timeout        string                 `json:"timeout"`
	MaxAccounts    int                    `json:"maxAccounts"`
	Declared       lifecycle.Capabilities `json:"capabilities"`
	NotDriven      map[string]string      `json:"notDriven,omitempty"`
	// Config is a digest, since the config may hold secrets.
	Config string `json:"config"`
}

// record is what one case showed.
type record struct {
	reports.Case
	Position scenarios.Position `json:"position"`
	Random   bool               `json:"random,omitempty"`
	// Unconfirmed marks a failure that was seen only beside other cases.
	Unconfirmed     bool  `json:"unconfirmed,omitempty"`
	PassedOnlyAlone bool  `json:"passedOnlyAlone,omitempty"`
	Crashes         int   `json:"crashes,omitempty"`
	HeldMs          int64 `json:"heldMs,omitempty"`
	// CrashedListening says that it crashed while the adapter was receiving.
	CrashedListening bool   `json:"crashedListening,omitempty"`
	Sends            []send `json:"sends,omitempty"`
	// Tests holds the capabilities that it can prove or break.
	Tests   []string `json:"tests,omitempty"`
	Exhibit exhibit  `json:"exhibit,omitzero"`
	// Unshrunk is what a random plan showed before it was shrunk.
	Unshrunk *record `json:"unshrunk,omitempty"`

	ofBot bool
}

// send is a [rules.Outcome] that counts towards a guarantee.
type send struct {
	Kind        lifecycle.UnitKind `json:"kind"`
	InDoubt     bool               `json:"inDoubt,omitempty"`
	Parked      bool               `json:"parked,omitempty"`
	Copies      int                `json:"copies,omitempty"`
	LostPreview bool               `json:"lostPreview,omitempty"`
	LostNotice  bool               `json:"lostNotice,omitempty"`
}

// exhibit is what a finding shows of the case that stands for it.
type exhibit struct {
	Timeline []reports.Event       `json:"timeline,omitempty"`
	Chat     []reports.ChatMessage `json:"chat,omitempty"`
	Log      []string              `json:"log,omitempty"`
	Replay   string                `json:"replay,omitempty"`
}

func simpler(a, b *record) int { return a.Position.Simpler(b.Position) }

func inOrder(a, b *record) int { return a.Position.InOrder(b.Position) }

// evidence gathers the results. No case is running.
func (s *survey) evidence() *evidence {
	adapter := s.described
	e := &evidence{
		Setup: setup{
			Adapter: cmp.Or(adapter.Name, "adapter"), AdapterVersion: adapter.Version, Platform: s.runner.Profile().Name,
			MaxAccounts: adapter.MaxAccounts, Declared: adapter.Capabilities, NotDriven: s.notDriven(),
			ConformVersion: Version, Seed: s.Seed, Thorough: s.Thorough, Isolate: s.Isolate, Schedules: s.selection.schedules,
			OwnStories: s.Stories != nil, Timeout: cmp.Or(s.Patience, crashsim.DefaultPatience).String(), Config: fmt.Sprintf("%.8x", sha256.Sum256(s.Config)),
		},
		Unlisted: s.unlisted.cases, UnlistedCrashes: s.unlisted.crashes,
		profile: s.runner.Profile(), partial: s.isPartial() || s.replay, replay: s.replay, bot: s.bot,
	}
	if s.Focus != nil {
		e.Setup.Focus = s.Focus.String()
	}
	for _, r := range s.simplestFirst() {
		s.noteKills(r.kills)
		e.Records = append(e.Records, s.record(r))
	}
	e.Kills = len(s.kills)
	return e
}

func (s *survey) record(r *result) *record {
	rec := &record{
		Case: r.describe(s.notDriven()), Position: r.Position(), Random: r.Plan.Tentative,
		Unconfirmed: len(r.Violations) > 0 && !r.confirmed(), Crashes: len(r.kills), HeldMs: r.held.Milliseconds(),
		CrashedListening: r.Plan.Listens && len(r.Plan.Crashes) > 0 && r.runs > 0,
		Sends:            r.sends(s.described.Capabilities.Delivery), Tests: r.tests(),
		Exhibit: exhibit{Timeline: r.timeline, Chat: r.chat, Log: r.log}, Unshrunk: r.unshrunk, ofBot: s.bot != nil,
	}
	rec.Hung = rec.Hung || r.collapsed && s.hangs.hopeless
	rec.PassedOnlyAlone = rec.Status == reports.Passed && r.mishap != ""
	if s.replay {
		rec.Timeline = r.timeline
	}
	if s.ReplayCommand != nil && len(r.causes())+len(r.Warnings) > 0 {
		rec.Exhibit.Replay = s.ReplayCommand(cmp.Or(r.saved, r.Plan.ID))
	}
	return rec
}

func (r *result) describe(notDriven map[string]string) reports.Case {
	c := reports.Case{
		ID: r.Plan.ID, Status: reports.Passed, Violations: describeAll(r.Violations), Warnings: describeAll(r.Warnings),
		Hung: r.stalled, Plan: r.saved,
	}
	switch {
	case r.Missing != nil && notDriven[r.Missing.Name] != "":
		c.Status, c.Reason = reports.Skipped, "the bridge does not drive "+r.Missing.Name
	case r.Missing != nil:
		c.Status, c.Reason = reports.Skipped, "the adapter does not declare "+r.Missing.Name
	case r.runs == 0:
		c.Status, c.Reason, c.Hung = reports.Skipped, "the adapter hangs, dies or floods in other cases", true
	case r.Skipped != "":
		c.Status, c.Reason = reports.Skipped, r.Skipped
	case r.Inconclusive != "":
		c.Status, c.Reason = reports.Inconclusive, r.Inconclusive
	case len(r.Violations) > 0:
		c.Status = reports.Failed
	case r.mishap != "":
		c.Reason = "it passed when run again, after this in a shared process: " + r.mishap
	}
	return c
}

func (r *result) sends(declared lifecycle.DeliveryCapabilities) (sends []send) {
	// A send that is parked only because the plan hid the adapter's keys, or let them run out,
	// says nothing against them. Nor does one in a random plan, whose recovery may itself have
	// been refused.
	outOfKeys := r.Plan.WithoutKeys || slices.ContainsFunc(r.Plan.Crashes, func(c crashsim.Crash) bool { return c.Downtime > 0 })
	fair := (!outOfKeys || !declared.IdempotencyKey) && !r.Plan.Tentative
	for _, outcome := range r.Sends {
		outcome.Parked = outcome.Parked && fair
		sends = append(sends, send(outcome))
	}
	return sends
}
