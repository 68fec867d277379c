// Command probe is a Telegram adapter for plain text that tells of its surroundings.
// Its arguments name its quirks.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

func has(quirk string) bool { return slices.Contains(os.Args[1:], quirk) }

func main() {
	log.SetFlags(0)
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM)
	switch {
	case has("exits"):
		log.Println("probe gives up")
		os.Exit(3)
	case has("hangs"):
		time.Sleep(time.Hour)
	case has("lists-environment"):
		for _, variable := range os.Environ() {
			fmt.Println(variable)
		}
	}
	protocol.Main(channel{})
	if has("outlives-stdin") {
		time.Sleep(time.Hour)
	}
}

type channel struct{}

func (channel) Describe() lifecycle.Description {
	return lifecycle.Description{Name: "probe", Platform: "telegram"}
}

// Open counts the account's lives, in a folder that only its own user may enter.
func (channel) Open(_ context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	private := filepath.Join(account.StateDir, "private")
	if err := os.MkdirAll(private, 0o700); err != nil {
		return nil, err
	}
	if _, err := os.MkdirTemp(private, "life-"); err != nil {
		return nil, err
	}
	lives, err := os.ReadDir(private)
	fmt.Println("life", len(lives), "of user", os.Getuid())
	return bot{token: account.Connection.Token()}, err
}

type bot struct {
	lifecycle.Unsupported
	token string
}

func (bot) Close(context.Context) error { return nil }

// Send hard-codes its host, so it needs the proxy and its certificate authority.
func (b bot) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	if has("waits-in-send") {
		_ = os.WriteFile(filepath.Join(os.TempDir(), "waiting"), nil, 0o644)
		<-ctx.Done()
		return nil, ctx.Err()
	}
	var payload struct{ Text string }
	if err := json.Unmarshal(request.Unit.Payload, &payload); err != nil {
		return nil, err
	}
	proxy, err := url.Parse(os.Getenv("HTTPS_PROXY"))
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	response, err := client.PostForm("https://api.telegram.org/bot"+b.token+"/sendMessage",
		url.Values{"chat_id": {request.Message.Target.ID}, "text": {payload.Text}})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		Result struct {
			ID json.Number `json:"message_id"`
		}
	}
	err = json.NewDecoder(response.Body).Decode(&answer)
	return []lifecycle.Part{{PlatformMessageID: answer.Result.ID.String()}}, err
}
