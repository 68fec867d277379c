// Package discord is Discord's REST API and gateway, as a bot sees them. Hand [Dialect] to
// fakeplatforms.Listen. What it models is in docs/platforms/discord.md.
package discord
