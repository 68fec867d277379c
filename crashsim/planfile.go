package crashsim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/internal/stored"
)

var planFile = stored.Format{
	Name: "plan", Remedy: "restore it from version control, or save it again with conform run",
	VersionField: "formatVersion", Newest: 1, MaxMiB: 16, Strict: true,
}

// The other limits of a saved plan.
const (
	maxSteps    = 200
	maxAccounts = 8
	maxChatter  = 1000
	maxRealWait = 5 * time.Minute
)

// SavedPlan is a plan as a file holds it.
type SavedPlan struct {
	FormatVersion int `json:"formatVersion"`
	// Platform is the one whose limits and errors the plan was drawn for.
	Platform string `json:"platform"`
	Plan     *Plan  `json:"plan"`
}

// EncodePlan gives the file for a plan.
func EncodePlan(plan *Plan, platform string) ([]byte, error) {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(SavedPlan{planFile.Newest, platform, plan})
	return file.Bytes(), err
}

// ReadPlan reads what EncodePlan gave.
func ReadPlan(r io.Reader) (saved SavedPlan, err error) {
	if err = planFile.Decode(r, &saved); err == nil && (saved.Plan == nil || len(saved.Plan.Steps) == 0) {
		err = errors.New("it has no steps")
	}
	return saved, err
}

// Check finds what keeps a plan from being run on a platform.
func (p *Plan) Check(profile *fake.Profile) error {
	if len(p.Steps) > maxSteps {
		return fmt.Errorf("it has more than %d steps", maxSteps)
	}
	for i, step := range p.Steps {
		if flaw := p.flawOf(i, step); flaw != "" {
			return fmt.Errorf("step %d %s", i+1, flaw)
		}
	}
	for _, fault := range p.Faults {
		switch {
		case !fault.Kind.Known() && !slices.Contains([]fake.FaultKind{Refuse, SlowDisk, FailingDisk}, fault.Kind):
			return fmt.Errorf("there is no fault %q", fault.Kind)
		case fault.Kind == fake.NativeError && profile.Refusal(fault.Error) == nil:
			return fmt.Errorf("%s has no error %q", profile.Title, fault.Error)
		case fault.Kind != fake.Throttle && fault.Wait > maxRealWait:
			return fmt.Errorf("the fault %s waits for more than %s", fault.Kind, maxRealWait)
		}
	}
	if slices.ContainsFunc(p.Crashes, func(c Crash) bool { return c.Chatter > maxChatter }) {
		return fmt.Errorf("a crash has more than %d messages of chatter", maxChatter)
	}
	return p.misspelling()
}

func (p *Plan) flawOf(i int, step Step) string {
	reworks := step.Do == EditParts || step.Do == DeleteParts
	switch {
	case step.Do != Restart && step.Do != Hear && !reworks && !step.Sends():
		return fmt.Sprintf("does %q, which is no action", step.Do)
	case step.Account < 0 || step.Account >= maxAccounts || step.Backlog > maxChatter:
		return fmt.Sprintf("is past the limits of %d accounts and a backlog of %d", maxAccounts, maxChatter)
	case step.WithNext && (step.Do == Restart || step.Do == Deliver || reworks):
		return "cannot go together with the next"
	case step.Do == Restart:
		return ""
	case targetKinds[step.Route.Chat] == "" || step.Route.InThread && step.Route.Chat != fake.Forum:
		return "needs a route whose chat is direct, group or forum, and forum for a thread"
	case (step.Sends() || step.Do == EditParts) && len(step.Payloads) == 0:
		return "has no payloads"
	case (step.Do == Hear) != (step.Says != nil) || step.Do == Hear && (!p.Listens || strings.TrimSpace(step.Says.Text) == ""):
		return "must have says, with a text, just when it hears; and the plan must listen"
	case (reworks || step.Do == Hear && step.Says.Tag != NoTag) && (step.Of < 0 || step.Of >= i || !p.Steps[step.Of].Sends()):
		return "must be of an earlier step that sends"
	case step.Do == Block && (step.Of <= i || step.Of >= p.GroupEnd(i) || p.Steps[step.Of].Do != Send || p.Steps[step.Of].Live == nil):
		return "must be of a live send that goes together with it"
	}
	for _, payload := range step.Payloads {
		if payload.Card == nil && slices.ContainsFunc(payload.Shows, func(run string) bool { return !strings.Contains(payload.Text, run) }) {
			return "expects the chat to show what its text does not hold: change shows along with text"
		}
		// A plan may come from anyone, and its files are written to disk.
		if slices.ContainsFunc(payload.Files, func(f File) bool { return !filepath.IsLocal(f.Name) || filepath.Base(f.Name) != f.Name }) {
			return "has a file whose name is a path"
		}
	}
	return ""
}
