package adapters_test

import (
	"slices"
	"strings"

	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/reports"
)

// reference is a platform's reference adapter, in the folder of the platform's name, with all
// that is tested on it. Each platform registers one, in a file of its own.
type reference struct {
	of      maker
	webhook webhookUse
	// quick is how the ids of the cases start that it meets without -whole. It defaults to
	// quickFocus. With alwaysWhole it meets them all.
	quick       string
	alwaysWhole bool

	// These are what its certificate must say. because is part of the reason for the guarantee
	// of text, and media and origin are empty if it has none.
	text, media, inbound reports.Guarantee
	because, origin      string
	// warnings lists the rules whose warnings the platform leaves no way to avoid.
	warnings []string
	// parity is how the guarantees start that conform parity names, and conditions is how many
	// of its conditions are met.
	parity     string
	conditions int

	shows   []shown
	mutants []mutant
	bugs    []bug
}

// webhookUse says when an adapter receives by webhook, and so meets forged pushes.
type webhookUse int

const (
	onRequest webhookUse = iota + 1
	byDefault
)

// shown is a row of docs/channels.md. Its cases are ids with spaces between, in which a final *
// stands for the rest.
type shown struct{ what, cases string }

// mutant is a variant with one defect. rule catches it, and cause is part of the likely cause
// that the report then gives.
type mutant struct {
	rule, cause string
	variant
}

const quickFocus = "send/short/direct/"

var shownByAll = shown{"A plain message outlives a kill at any point, and its receipt is true", "send/short/direct/crash-*"}

var registered []reference

func register(r reference) bool { //nolint:unparam // The result lets a file call it at the top level.
	registered = append(registered, r)
	return true
}

// references is whole only once the package is initialized, as it is inside a Describe.
func references() []reference {
	return slices.SortedFunc(slices.Values(registered), func(a, b reference) int { return strings.Compare(a.of.platform(), b.of.platform()) })
}

func (m maker) platform() string { return m(nil).Describe().Platform }

func (m maker) title() string {
	dialect, err := registry.Find(m.platform())
	if err != nil {
		return m.platform()
	}
	return dialect.Profile().Title
}
