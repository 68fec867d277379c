package example_test

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/conform/conform/adapters/matrix/matrixadapter"
	"github.com/conform/conform/conformance/conformtest"
	"github.com/conform/conform/launcher"
)

// few keeps these examples quick. Leave Focus out to run the whole catalogue.
var few = regexp.MustCompile(`^send/short/direct/crash`)

// newChannel gives each channel its own connections, as a new process would have.
func newChannel() matrixadapter.Channel {
	return matrixadapter.Channel{HTTPClient: &http.Client{Transport: &http.Transport{}}}
}

func TestChannel(t *testing.T) {
	conformtest.Certify(t, newChannel, conformtest.Options{Focus: few})
}

// The target may be anything that conform run takes, such as a folder or an npm package.
func TestLaunchedAdapter(t *testing.T) {
	adapter, err := launcher.Prepare(t.Context(), "builtin:qa", launcher.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer adapter.Close()
	conformtest.CertifySubject(t, adapter, conformtest.Options{Focus: few, Gate: conformtest.Gate{Require: []string{"exactly-once"}}})
}
