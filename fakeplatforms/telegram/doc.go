// Package telegram is the Telegram Bot API. Hand [Dialect] to
// fakeplatforms.Listen. What it models is in docs/platforms/telegram.md.
package telegram
