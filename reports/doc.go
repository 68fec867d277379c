// Package reports holds the result of a run, and its renderings.
//
// Start at [Report]. [WriteTerminal] renders it for people, and [WriteJSON] for
// programs; docs/reports.md describes both.
package reports
