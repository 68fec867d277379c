package reports

import (
	"cmp"
	"slices"
	"strings"
)

// table is a part of the matrix, in the words that all its renderings share. The first
// entry of a row names it.
type table struct {
	Title string
	Head  []string
	Rows  [][]entry
	// Note explains this table, and those just before it that have none.
	Note string
}

type entry struct {
	Text string
	Tone tone
}

// tone is the colour of a word or mark, which says the same without it.
type tone string

const (
	good     tone = "good"
	bad      tone = "bad"
	doubtful tone = "doubtful"
	faint    tone = "faint"
)

const (
	guaranteesNote = "A guarantee says what becomes of a message whose answer is lost. Durable says whether conform parity found it safe " +
		"to switch durable delivery on. (partial) marks a run of only some cases, and a dash what the adapter does not declare."
	marksNote = "✓ proven, ✕ broken, ? not tested, – not declared. A capability that no run proved or broke is left out."
)

var (
	notMeasured = entry{"not measured", faint}
	absent      = entry{"–", faint}

	capabilityMarks = map[State]entry{StateProven: {"✓", good}, StateBroken: {"✕", bad}, StateNotTested: {"?", doubtful}, StateNotDeclared: absent}
	guaranteeTones  = map[Guarantee]tone{ExactlyOnce: good, None: bad, NotShown: faint}
	readinessTones  = map[readiness]tone{ready: good, notReady: bad, undecided: doubtful}

	// capabilityTitles sorts capabilities, by name or by family, into tables that fit a page.
	capabilityTitles = map[string]string{
		"text": "Content", "attachments": "Content", "cards": "Content", "threads": "Content", "live": "Live previews",
		"delivery.direct": "Paths", "delivery.prepared": "Paths", "origin": "Paths", "receive": "Paths",
	}
)

func (m *matrix) tables() []table { return append([]table{m.guarantees()}, m.capabilities()...) }

func (m *matrix) guarantees() table {
	t := table{Title: "Guarantees", Note: guaranteesNote, Head: []string{"adapter", "platform", "verdict", "text", "media", "inbound", "durable"}}
	for _, c := range m.Channels {
		row := []entry{{Text: m.label(c)}, {Text: c.Platform}}
		t.Rows = append(t.Rows, slices.Concat(row, c.Run.entries(), []entry{c.Parity.entry()}))
	}
	return t
}

// label is as short as it can be, and still tell a channel from the others.
func (m *matrix) label(c channel) string {
	label := c.Adapter
	if slices.ContainsFunc(m.Channels, func(o channel) bool { return o.Adapter == c.Adapter && o.AdapterVersion != c.AdapterVersion }) {
		label = c.title()
	}
	if slices.ContainsFunc(m.Channels, func(o channel) bool { return o.Adapter == c.Adapter && o.Platform != c.Platform }) {
		label += " on " + c.Platform
	}
	return label
}

func (r *channelRun) entries() []entry {
	if r == nil {
		return slices.Repeat([]entry{notMeasured}, 4)
	}
	c := r.Certificate
	media, inbound := guaranteeEntry(NotShown), absent
	if i := slices.IndexFunc(c.Kinds, func(k KindGuarantee) bool { return k.Kind == "media" }); i >= 0 {
		media = guaranteeEntry(c.Kinds[i].Guarantee)
	} else if r.state("attachments.upload") == StateNotDeclared && r.state("attachments.remoteUrl") == StateNotDeclared {
		media = absent
	}
	if c.Inbound != nil {
		inbound = guaranteeEntry(c.Inbound.Guarantee)
	} else if r.state("receive") != StateNotDeclared {
		inbound = guaranteeEntry(NotShown)
	}
	verdict := r.verdict()
	if c.Partial {
		verdict.Text += " (partial)"
	}
	return []entry{verdict, guaranteeEntry(c.Guarantee), media, inbound}
}

func (r *channelRun) verdict() entry {
	switch {
	case r.Verdict == Broken:
		return entry{"broken", bad}
	case r.Verdict != Certified:
		return entry{"no verdict", doubtful}
	case r.Summary.Known > 0:
		return entry{"known failures", doubtful}
	case r.Certificate.Partial:
		return entry{"passed", good}
	default:
		return entry{"certified", good}
	}
}

// state is that of a capability. One that no report speaks of was not tested.
func (r *channelRun) state(name string) State {
	if r != nil {
		if i := slices.IndexFunc(r.Certificate.Capabilities, func(c Capability) bool { return c.Name == name }); i >= 0 {
			return r.Certificate.Capabilities[i].State
		}
	}
	return StateNotTested
}

func (p *channelParity) entry() entry {
	if p == nil {
		return notMeasured
	}
	return entry{strings.ReplaceAll(string(p.Readiness), "-", " "), readinessTones[p.Readiness]}
}

func guaranteeEntry(g Guarantee) entry { return entry{string(g), guaranteeTones[g]} }

func (m *matrix) capabilities() (tables []table) {
	for _, name := range m.settled() {
		family, rest, _ := strings.Cut(name, ".")
		title := cmp.Or(capabilityTitles[name], capabilityTitles[family], "Delivery")
		i := slices.IndexFunc(tables, func(t table) bool { return t.Title == title })
		if i < 0 {
			i, tables = len(tables), append(tables, table{Title: title, Head: []string{"adapter"}})
			for _, c := range m.Channels {
				tables[i].Rows = append(tables[i].Rows, []entry{{Text: m.label(c)}})
			}
		}
		heading, _, _ := strings.Cut(cmp.Or(rest, family), "/")
		tables[i].Head = append(tables[i].Head, heading)
		for row, c := range m.Channels {
			tables[i].Rows[row] = append(tables[i].Rows[row], capabilityMarks[c.Run.state(name)])
		}
	}
	if len(tables) > 0 {
		tables[len(tables)-1].Note = marksNote
	}
	return tables
}

// settled lists, in a certificate's order, the capabilities that some run proved or broke.
func (m *matrix) settled() (names []string) {
	for _, c := range m.Channels {
		if c.Run == nil {
			continue
		}
		for _, capability := range c.Run.Certificate.Capabilities {
			if !slices.Contains(names, capability.Name) {
				names = append(names, capability.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !slices.ContainsFunc(m.Channels, func(c channel) bool {
			state := c.Run.state(name)
			return state == StateProven || state == StateBroken
		})
	})
}
