// Package slackadapter is the reference adapter for Slack, on
// github.com/slack-go/slack. Start at [Channel].
//
// Slack has no idempotency key, so each post carries the engine's key in its
// metadata, and a send whose answer is lost is looked up in the channel's
// history: text and cards are delivered exactly once. That needs the history
// scopes. An upload takes no metadata, so files are delivered at most once.
//
// Events come by Socket Mode or, with the config {"webhook": true}, by the signed
// Events API. Each is acknowledged once the engine has recorded it. An origin
// travels in the metadata, beside the key.
package slackadapter
