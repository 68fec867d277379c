// Package line simulates LINE's Messaging API. Start at [Dialect]; docs/platforms/line.md says
// what is modelled.
package line
