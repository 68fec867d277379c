// Package twitchadapter is the reference adapter for Twitch chat, over its IRC. Start at [Channel].
//
// Twitch has no keys and no history, so a send whose answer is lost is left for an operator. The
// usual Go library, go-twitch-irc, is not used: its Say does not tell what became of a message.
package twitchadapter
