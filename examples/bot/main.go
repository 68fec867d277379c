// Command bot is a small echo bot that survives a kill at any moment. It is the lifecycle engine,
// a bbolt file and a reference adapter, with nothing of conform's tests in it.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/conform/conform/adapters/matrix/matrixadapter"
	"github.com/conform/conform/adapters/telegram/telegramadapter"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
)

var channels = map[string]lifecycle.Channel{"telegram": telegramadapter.Channel{}, "matrix": matrixadapter.Channel{}}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	channel := channels[os.Getenv("CONFORM_PLATFORM")]
	account := lifecycle.Account{ID: "bot", StateDir: os.Getenv("CONFORM_STATE_DIR"), Receive: true}
	if json.Unmarshal([]byte(os.Getenv("CONFORM_CONNECTION")), &account.Connection) != nil || channel == nil {
		return fmt.Errorf(`set CONFORM_PLATFORM to telegram or matrix, and CONFORM_CONNECTION to {"baseUrl": …, "token": …}`)
	}

	store, err := boltstore.Open(filepath.Join(account.StateDir, "bot.db"))
	if err != nil {
		return err
	}
	defer store.Close()
	engine, err := lifecycle.Open(lifecycle.Config{Store: store, Handler: answer, OnHandlerError: logFailure})
	if err != nil {
		return err
	}
	if _, err := engine.Connect(ctx, channel, account); err != nil {
		return err
	}
	// This also finishes whatever the last process left open.
	return engine.Run(ctx)
}

// answer runs again for a message that a crash interrupted. The engine then sends nothing twice.
func answer(ctx context.Context, d *lifecycle.Dispatch) error {
	_, err := d.Send(ctx, d.Answer(lifecycle.Payload{Text: "You said: " + d.Text()}))
	return err
}

func logFailure(event lifecycle.Event, err error) {
	log.Printf("message %s got no answer: %v", event.Message.ID, err)
}
