// Package irc simulates an IRC server, with the IRCv3 capabilities that give a message an id and
// its sender an echo. A client that asks for none of them gets classic IRC. Start at [Dialect].
package irc
