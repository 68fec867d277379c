package fakeplatforms_test

import (
	"fmt"
	"log"
	"net/http"
	"net/url"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/telegram"
)

// A client that retries after a 5xx posts twice, and the ledger shows it.
func Example() {
	server, err := fake.Listen(telegram.Dialect{}, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	world := server.NewWorld()
	defer world.Close()
	bot, chat := world.AddAccount(), world.AddChat(fake.Direct)
	world.Arm(fake.Post, fake.Fault{Kind: fake.ServerErrorAfter})

	for range 2 {
		form := url.Values{"chat_id": {chat}, "text": {"<b>pong</b>"}, "parse_mode": {"HTML"}}
		response, err := http.PostForm(world.URL()+"/bot"+bot.Token+"/sendMessage", form)
		if err != nil {
			fmt.Println(err)
			return
		}
		response.Body.Close()
		fmt.Println("the bot is told", response.Status)
	}
	for _, message := range world.Ledger().Messages {
		fmt.Println("the human sees", message.Text)
	}
	// Output:
	// the bot is told 500 Internal Server Error
	// the bot is told 200 OK
	// the human sees pong
	// the human sees pong
}
