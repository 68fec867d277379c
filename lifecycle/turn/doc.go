// Package turn answers inbound events for a channel that still has a direct delivery path
// of its own. Nothing here is durable unless the channel opts in.
//
// Start at [Channel]. With [Channel.Handler] the engine hands each final to the channel;
// with [Prepared] a dispatcher of the caller's owns delivery.
package turn
