// Package stored reads and replaces the files that users keep, such as reports and
// baselines. Start at [Format.Read] and [Replace].
package stored
