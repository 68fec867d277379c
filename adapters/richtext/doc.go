// Package richtext holds formatted text in a form that belongs to no platform.
//
// Start at [Markdown] or [Literal], cut the result to a platform's size with
// [Text.Split], and write each chunk out with [Text.HTML] or [Text.Plain].
// Splitting comes before writing, so a chunk never ends inside a tag or a fence.
package richtext
