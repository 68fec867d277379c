package matchers_test

import (
	"fmt"
	"log"
	"net/http"
	"net/url"
	"strings"

	"github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/matchers"
	"github.com/conform/conform/fakeplatforms/telegram"
)

// sendWithRetry is the client under test. It tries again after any error, which is its bug.
func sendWithRetry(baseURL, token, chat, text string) {
	for range 2 {
		response, err := http.PostForm(baseURL+"/bot"+token+"/sendMessage", url.Values{"chat_id": {chat}, "text": {text}})
		if err != nil {
			continue
		}
		if response.Body.Close(); response.StatusCode == http.StatusOK {
			return
		}
	}
}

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
	sendWithRetry(world.URL(), bot.Token, chat, "pong")

	// A test has gomega.NewWithT(t), or Ginkgo's Expect.
	g := gomega.NewGomega(func(failure string, _ ...int) { fmt.Println(strings.ReplaceAll(failure, chat, "ID")) })
	g.Expect(world).To(matchers.Show("pong"))
	g.Expect(world).To(matchers.ShowExactly("pong"))
	// Output:
	// Expected the platform to show exactly 1 message(s)
	//     "pong"
	// The bots' messages that show (2):
	//     "pong" as 101 in chat ID
	//     "pong" as 102 in chat ID
	// The requests (2):
	//     post "sendMessage", applied, met 5xx-after, refused as server-error
	//     post "sendMessage", applied
}
