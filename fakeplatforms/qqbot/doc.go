// Package qqbot is the dialect of QQ Bot's API v2. Start at [Dialect].
// docs/platforms/qqbot.md says what it models.
package qqbot
