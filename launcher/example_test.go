package launcher_test

import (
	"context"
	"fmt"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/launcher"
)

func ExamplePrepare() {
	ctx := context.Background()
	adapter, err := launcher.Prepare(ctx, "builtin:qa", launcher.Options{})
	if err != nil {
		panic(err)
	}
	defer adapter.Close()

	// conformance.Run takes the adapter as it is, and starts it as often as it needs.
	instance, err := adapter.Start(ctx, crashsim.Watch{Log: func(string) {}, Malformed: func(error) {}})
	if err != nil {
		panic(err)
	}
	fmt.Println(instance.Describe().Name, "on", instance.Describe().Platform)
	fmt.Println("killed:", instance.Kill() == nil)
	// Output:
	// builtin-qa on qa
	// killed: true
}
