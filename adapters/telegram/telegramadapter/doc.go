// Package telegramadapter is the reference adapter for the Telegram Bot API, on
// github.com/go-telegram/bot. Start at [Channel].
//
// Telegram has no idempotency key, and a bot cannot list what it sent. A send
// whose answer is lost is therefore left for an operator: delivery is
// at-most-once.
package telegramadapter
