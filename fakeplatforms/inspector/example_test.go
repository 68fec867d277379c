package inspector_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/inspector"
	"github.com/conform/conform/fakeplatforms/qa"
)

// A test serves the inspector itself. A browser, or a program in any language, can then use web.URL.
func Example() {
	server, err := fake.Listen(qa.Dialect{}, 0)
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	in := inspector.New(server)
	defer in.Close()
	web := httptest.NewServer(in)
	defer web.Close()

	response, err := http.Post(web.URL+"/api/platforms/qa/messages", "application/json", strings.NewReader(`{"text": "ping"}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	response.Body.Close()
	for _, message := range in.Platforms()[0].World().Ledger().Messages {
		fmt.Println(message.Text)
	}
	// Output:
	// A thread
	// ping
}
