package container_test

import (
	"context"
	"fmt"
	"log"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/launcher/container"
)

func ExampleEngine() {
	ctx := context.Background()
	// The folder's conform.yaml says container: {dockerfile: Dockerfile}.
	adapter, err := launcher.Prepare(ctx, "./adapter", launcher.Options{Containers: container.Engine})
	if err != nil {
		log.Fatal(err)
	}
	defer adapter.Close()

	report, err := conformance.Run(ctx, adapter, conformance.Options{Platform: adapter.Platform, Config: adapter.Config})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Verdict)
}
