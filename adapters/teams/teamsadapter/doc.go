// Package teamsadapter is the reference adapter for Microsoft Teams. Start at [Channel].
//
// The Bot Framework connector has no idempotency key and no history, so the adapter is
// at-most-once. It sends text, images and cards apart, since Teams gives no id for an
// activity that it has to split.
package teamsadapter
