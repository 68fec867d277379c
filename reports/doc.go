// Package reports holds the result of a run, and its renderings.
//
// Start at [Report]. [WriteTerminal] renders it for people, [WriteHTML] as a page, and
// [WriteJSON] for programs. [WriteMatrixTerminal] compares several. docs/reports.md describes them.
// [WriteJUnit], [WriteMarkdown] and [WriteAnnotations] are for CI, as docs/ci.md describes.
package reports
