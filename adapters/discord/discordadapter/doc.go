// Package discordadapter is the reference adapter for Discord, on the REST client and the
// types of github.com/bwmarrin/discordgo. Start at [Channel].
//
// Every send carries an enforced nonce, so delivery is exactly-once while Discord remembers
// it. History does not show a nonce, so an unknown send that is older is left for an operator.
//
// The adapter speaks the gateway itself, since discordgo cannot resume a session after a
// restart. What is written after Discord has dropped the session is not received.
package discordadapter
