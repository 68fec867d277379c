// Package manual reads the README, the changelog and docs/, for the tests that keep them true.
// Start at [Read].
//
// The specs here check links, ids and go commands. Those of cmd/conform type the conform commands,
// and those of launcher read the manifests.
package manual
