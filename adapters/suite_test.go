package adapters_test

import (
	"flag"
	"log"
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/protocol"
)

var (
	whole  = flag.Bool("whole", false, "give every variant the whole default run")
	update = flag.Bool("update", false, "write the tables in the docs anew")
	seeds  = flag.Uint64("seeds", 1, "make every run on the seeds from 1 to this `number`")
)

func TestMain(m *testing.M) {
	if os.Getenv(serveChatty) != "" {
		chatty()
		return
	}
	if rule := os.Getenv(serveMutant); rule != "" {
		protocol.Main(mutants()[rule].process(nil))
		return
	}
	if os.Getenv(serveBot) != "" {
		log.Fatal(wholeBot())
	}
	m.Run()
}

func TestAdapters(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "adapters")
}
