// Package telegramadapter is the reference adapter for the Telegram Bot API, on
// github.com/go-telegram/bot. Start at [Channel].
//
// Telegram has no idempotency key, and a bot cannot list what it sent. A send
// whose answer is lost is therefore left for an operator: delivery is
// at-most-once.
//
// A poll's offset passes an update only when its answer is durable, so Telegram
// offers again whatever a crash cuts short. Messages have no hidden field, so
// origins rest on the engine's registry.
package telegramadapter
