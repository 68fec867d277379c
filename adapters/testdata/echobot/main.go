// Echobot is an echo bot on go-telegram/bot, with the library's defaults.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b, err := bot.New(os.Getenv("CONFORM_TOKEN"), bot.WithServerURL(os.Getenv("CONFORM_BASE_URL")), bot.WithDefaultHandler(echo))
	if err != nil {
		log.Panic(err)
	}
	b.Start(ctx)
}

func echo(ctx context.Context, b *bot.Bot, update *models.Update) {
	if update.Message == nil {
		return
	}
	if _, err := b.SendMessage(ctx, &bot.SendMessageParams{ChatID: update.Message.Chat.ID, Text: "Echo: " + update.Message.Text}); err != nil {
		log.Print(err)
	}
}
