// Package ircwire is the client that the adapters for IRC and for Twitch share, on the parser of
// github.com/ergochat/irc-go. Start at [Open].
//
// A line that is written proves nothing, so the client reads on until the server has dealt with it.
package ircwire
