package crashsim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/lifecycle"
)

// The process dies once the platform has the message, and before its answer comes.
func ExampleStart() {
	ctx := context.Background()
	adapter, err := launcher.Prepare(ctx, "builtin:qa", launcher.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer adapter.Close()
	runner, err := crashsim.Start(ctx, adapter, crashsim.Options{
		Dialect: func(lifecycle.Description) (fake.Dialect, error) { return qa.Dialect{}, nil },
	})
	if err != nil {
		log.Panic(err)
	}
	defer runner.Close()

	runner.Submit(&crashsim.Plan{
		Steps:   []crashsim.Step{{Do: crashsim.Send, Route: crashsim.Route{Chat: fake.Direct}, Payloads: []crashsim.Payload{{Text: "pong"}}}},
		Crashes: []crashsim.Crash{{At: crashsim.Point{Op: crashsim.OpSend, Attempt: 1, Request: fake.Post, Nth: 1}, After: true}},
	}, func(history *crashsim.History) {
		for _, request := range history.Ledger.Requests {
			fmt.Printf("%s %q applied=%t repeat=%t\n", request.Endpoint, request.Text, request.Applied, request.Repeat)
		}
		fmt.Println(history.Steps[0].Intent.Status)
	})
	if err := runner.Wait(); err != nil {
		log.Panic(err)
	}
	// Output:
	// post "pong" applied=true repeat=false
	// post "pong" applied=false repeat=true
	// sent
}
