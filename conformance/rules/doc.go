// Package rules judges histories. A rule is a pure function of one history, and
// trusts the platform's ledger over anything that the adapter says.
//
// Start at [Judge]. A rule's text stands beside its check, in the file named for
// its family, and [All] puts it in force.
package rules
