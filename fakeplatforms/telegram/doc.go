// Package telegram is the sending side of the Telegram Bot API. Hand [Dialect] to
// fakeplatforms.Listen. What it models is in docs/platforms/telegram.md.
package telegram
