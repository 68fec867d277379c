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
)

// The limits of a saved plan.
const (
	planFormat   = 1
	maxPlanBytes = 16 << 20
	maxSteps     = 200
	maxAccounts  = 8
	maxChatter   = 1000
	maxRealWait  = 5 * time.Minute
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
	err := encoder.Encode(SavedPlan{planFormat, platform, plan})
	return file.Bytes(), err
}

// ReadPlan reads what EncodePlan gave.
func ReadPlan(r io.Reader) (saved SavedPlan, err error) {
	data, err := io.ReadAll(io.LimitReader(r, maxPlanBytes+1))
	if err != nil {
		return saved, err
	} else if len(data) > maxPlanBytes {
		return saved, fmt.Errorf("it is larger than %d MiB, the limit for a plan", maxPlanBytes>>20)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	// The version comes first, since a later format may not fit this one's fields.
	var head struct{ FormatVersion int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil && json.Valid(data):
		return saved, errors.New("its formatVersion is not a whole number, so it is not a plan that conform saved")
	case err != nil:
		return saved, fmt.Errorf("it is not whole JSON in UTF-8: %s", describeJSONError(data, err))
	case head.FormatVersion > planFormat:
		return saved, fmt.Errorf("it has format %d, and this conform reads %d: use a later release", head.FormatVersion, planFormat)
	case head.FormatVersion < 1:
		return saved, errors.New("it has no formatVersion, so it is not a plan that conform saved")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&saved); err != nil {
		return saved, fmt.Errorf("it does not fit a plan: %s", describeJSONError(data, err))
	} else if saved.Plan == nil || len(saved.Plan.Steps) == 0 {
		return saved, errors.New("it has no steps")
	}
	return saved, nil
}

func describeJSONError(data []byte, err error) string {
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Sprintf("line %d: %s cannot be a %s", lineAt(mistyped.Offset), mistyped.Field, mistyped.Value)
	} else if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("line %d: %v", lineAt(broken.Offset), err)
	}
	return strings.TrimPrefix(err.Error(), "json: ")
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
		case !fault.Kind.Known() && fault.Kind != Refuse && fault.Kind != SlowDisk:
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
	return nil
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
