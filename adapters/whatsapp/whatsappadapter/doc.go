// Package whatsappadapter is the reference adapter for WhatsApp's Cloud API. Start at [Channel].
//
// It is at-most-once. The API has no idempotency key and no history, and a status that has not
// come does not prove that a send was lost.
package whatsappadapter
