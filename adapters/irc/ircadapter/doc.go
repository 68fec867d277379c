// Package ircadapter is the reference adapter for IRC. Start at [Channel].
//
// IRC has no keys and no history, so a send whose answer is lost is left for an operator. A
// receipt has an id only where the server offers echo-message and message-tags.
package ircadapter
