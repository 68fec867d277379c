// Package botsim runs plans on a whole bot, which it knows only by its requests, and gives
// back what happened. It judges nothing.
//
// Start at [Start], which learns from a clean run what one answer looks like and gives a
// [Runner]. Plans run in sittings: one world, one account and one process, with chats of its
// own for each plan. A fault is aimed at a chat. In a cohort each chat is held at its own crash
// point, and one kill ends them all.
//
// Nothing says when a bot is done, so a sitting ends in a greeting that shows the bot to be alive,
// and then in silence. The greeting waits for an overdue answer, which it might bring out.
// See [LateError] for a bot that outlasts the silence.
package botsim
