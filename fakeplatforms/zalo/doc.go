// Package zalo is the dialect of the Zalo Bot API. Start at [Dialect].
// docs/platforms/zalo.md says what it models.
package zalo
