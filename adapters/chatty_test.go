package adapters_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/protocol"
	"github.com/conform/conform/reports"
)

// serveChatty, in the environment, makes the test binary an adapter.
const serveChatty = "SERVE_CHATTY_ADAPTER"

// chatty logs among its answers, in plain lines and in JSON.
func chatty() {
	fmt.Println("starting")
	protocol.Main(variant{of: matrix, wire: func(ctx context.Context, a *account, request *http.Request) (*http.Response, error) {
		fmt.Println("[debug]", request.Method, request.URL.Path)
		defer fmt.Printf(`{"level":"info","id":7,"method":%q,"msg":"answered"}`+"\n", request.Method)
		return a.roundTrip(ctx, request)
	}}.process(nil))
}

func chattyChild(options conformance.Options) (*reports.Report, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "chatty-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	manifest, _ := json.Marshal(map[string]any{"command": []string{self}, "env": map[string]string{serveChatty: "1"}})
	if err := os.WriteFile(filepath.Join(folder, "conform.yaml"), manifest, 0o600); err != nil {
		return nil, err
	}
	return inFolder(folder, "")(options)
}
