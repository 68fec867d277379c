// Package matchers holds Gomega matchers over a fake platform's ledger.
//
// Start at [ShowExactly]. Each matcher takes a fakeplatforms.Ledger, or a *fakeplatforms.World,
// which Eventually reads anew each time. A failure prints what was expected, then the ledger.
package matchers
