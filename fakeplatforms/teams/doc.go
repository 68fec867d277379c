// Package teams simulates the Bot Framework connector of Microsoft Teams, with its login and
// its signing keys. Start at [Dialect]; docs/platforms/teams.md says what is modelled.
package teams
