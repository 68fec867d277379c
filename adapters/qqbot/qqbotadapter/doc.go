// Package qqbotadapter is the reference adapter for QQ Bot. Start at [Channel].
//
// QQ has no history, and no key for a message that answers nothing, so the adapter is
// at-most-once. It answers passively while QQ allows that, and then proactively.
package qqbotadapter
