package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// matrixVersion is the version of the matrix's JSON. Fields may be added under it.
const matrixVersion = 1

// matrix compares adapters by what their reports showed.
type matrix struct {
	MatrixVersion int       `json:"matrixVersion"`
	Channels      []channel `json:"channels"`
}

// channel is one adapter on one platform. Either of its reports may be missing.
type channel struct {
	Platform       string `json:"platform"`
	Adapter        string `json:"adapter"`
	AdapterVersion string `json:"adapterVersion"`

	Run    *channelRun    `json:"run"`
	Parity *channelParity `json:"parity"`
}

type channelRun struct {
	Verdict     Verdict     `json:"verdict"`
	Summary     Summary     `json:"summary"`
	Certificate Certificate `json:"certificate"`
}

type channelParity struct {
	Readiness readiness `json:"readiness"`
	// Unmet and NotMeasured hold the ids of conditions.
	Unmet       []string `json:"unmet,omitempty"`
	NotMeasured []string `json:"notMeasured,omitempty"`
}

// readiness says whether durable delivery may be switched on.
type readiness string

const (
	ready     readiness = "ready"
	notReady  readiness = "not-ready"
	undecided readiness = "undecided"
	// noDirectPath is an adapter with nothing to switch from.
	noDirectPath readiness = "no-direct-path"
)

// matrixOf joins the run and the parity report of each adapter. Their order does not matter.
func matrixOf(reports []*Report) (*matrix, error) {
	m := &matrix{MatrixVersion: matrixVersion, Channels: []channel{}}
	for _, r := range reports {
		if err := m.channelOf(r.Certificate).add(r); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(m.Channels, compareChannels)
	return m, nil
}

func (m *matrix) channelOf(c Certificate) *channel {
	wanted := channel{Platform: c.Platform, Adapter: c.Adapter, AdapterVersion: c.AdapterVersion}
	i := slices.IndexFunc(m.Channels, func(known channel) bool { return compareChannels(known, wanted) == 0 })
	if i < 0 {
		i, m.Channels = len(m.Channels), append(m.Channels, wanted)
	}
	return &m.Channels[i]
}

func compareChannels(a, b channel) int {
	return cmp.Or(cmp.Compare(a.Platform, b.Platform), cmp.Compare(a.Adapter, b.Adapter), cmp.Compare(a.AdapterVersion, b.AdapterVersion))
}

func (c *channel) add(r *Report) error {
	switch {
	case r.Parity != nil && r.Parity.Against:
		return fmt.Errorf("a parity report of %s was made with --against, so it says nothing of durable delivery: leave it out", oneLine(c.title()))
	case r.Parity == nil && c.Run == nil:
		c.Run = &channelRun{Verdict: r.Verdict, Summary: r.Summary, Certificate: r.Certificate}
	case r.Parity != nil && c.Parity == nil:
		c.Parity = parityOf(r)
	default:
		return fmt.Errorf("%s on %s has two reports of one kind: give at most one run and one parity report of each adapter", oneLine(c.title()), oneLine(c.Platform))
	}
	return nil
}

func (c *channel) title() string { return strings.TrimSpace(c.Adapter + " " + c.AdapterVersion) }

func parityOf(r *Report) *channelParity {
	p := &channelParity{Readiness: undecided, Unmet: r.Parity.InState(Unmet), NotMeasured: r.Parity.InState(NotMeasured)}
	switch {
	case r.Verdict == Broken:
		p.Readiness = notReady
	case r.Parity.Safe:
		p.Readiness = ready
	case len(r.Parity.InState(NotApplicable)) == len(r.Parity.Conditions):
		p.Readiness = noDirectPath
	}
	return p
}
