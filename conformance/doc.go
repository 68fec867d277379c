// Package conformance certifies an adapter: it runs the catalogue on it, judges
// each history by the rules, confirms each kind of failure alone, and gives a report.
//
// Start at [Run]. Package launcher makes a subject of a folder or an npm package,
// and [crashsim.InProcess] of a Go channel. A [Gate] holds a run to a baseline of known
// failures and to requirements, and [Merge] joins the shards of a run.
package conformance
