//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/protocol"
)

// escapes would clear the screen and set the window's title.
const escapes = "\x1b[2J\x1b]0;title\a"

// fixture is a Telegram adapter for plain text, with the quirks that its arguments name.
func fixture() {
	log.SetFlags(0)
	must(startLingeringChild())
	log.Println("fixture is starting")
	if has("escapes") {
		log.Println("log" + escapes)
	}
	if has("lists-environment") {
		must(os.WriteFile("environment", []byte(strings.Join(slices.Sorted(slices.Values(os.Environ())), "\n")+"\n"), 0o600))
	}
	if has("calls-out") {
		callOut("HTTP_PROXY", "http://plain.example.test/")
		callOut("https_proxy", "https://secure.example.test/")
	}
	misbehave("start")
	protocol.Main(channel{})
}

func has(quirk string) bool { return slices.Contains(os.Args[1:], quirk) }

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func misbehave(step string) {
	if has("exits-in-" + step) {
		log.Println("fixture gives up")
		os.Exit(3)
	}
	if has("hangs-in-" + step) {
		must(os.WriteFile("hanging", []byte(step), 0o600))
		time.Sleep(2 * deadline)
	}
	if script, scripted := os.LookupEnv("IN_" + strings.ToUpper(step)); scripted {
		shell := exec.Command("sh", "-c", script)
		shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
		must(shell.Run())
	}
}

// startLingeringChild hands a lock to a child that only a kill of the group will end.
func startLingeringChild() error {
	// The fixture's temporary folder is in the script's, which is in $WORK.
	lock, err := lockAlive(filepath.Join(os.TempDir(), "..", ".."), syscall.LOCK_SH)
	if err != nil {
		return err
	}
	child := exec.Command("sleep", fmt.Sprint(2*deadline.Seconds()))
	child.ExtraFiles = []*os.File{lock}
	if has("forks-a-daemon") {
		child.Stdout, child.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
	}
	return child.Start()
}

func lockAlive(work string, how int) (*os.File, error) {
	file, err := os.Create(filepath.Join(work, "alive.lock"))
	if err != nil {
		return nil, err
	}
	return file, syscall.Flock(int(file.Fd()), how)
}

// noneAlive goes by the lock, since a process id outlives its process as a zombie.
func noneAlive(work string) bool {
	lock, err := lockAlive(work, syscall.LOCK_EX|syscall.LOCK_NB)
	_ = lock.Close()
	return err == nil
}

// callOut never connects to address itself, even if the variable is unset.
func callOut(variable, address string) {
	proxy, err := url.Parse(os.Getenv(variable))
	must(err)
	if proxy.Hostname() != "127.0.0.1" {
		log.Fatalf("%s is %q", variable, proxy)
	}
	response, err := (&http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}).Get(address)
	if err != nil {
		log.Println(err)
		return
	}
	defer response.Body.Close()
	log.Println(address, response.Status)
}

type channel struct{}

func (channel) Describe() lifecycle.Description {
	description := lifecycle.Description{Name: "fixture", Version: "1.2.3", Platform: "telegram"}
	if has("escapes") {
		description.Name += escapes
	}
	if has("names-no-platform") {
		description.Platform = ""
	}
	return description
}

func (channel) Open(_ context.Context, account lifecycle.Account) (lifecycle.Adapter, error) {
	misbehave("open")
	if has("fills-state") {
		must(os.WriteFile(filepath.Join(account.StateDir, "state"), make([]byte, 16<<20), 0o600))
	}
	if has("fails-open") {
		return nil, &lifecycle.Failure{Kind: lifecycle.KindAuth, Message: "no licence key" + escapes}
	}
	return bot{connection: account.Connection, gateway: account.Gateway.(lifecycle.OrderedGateway)}, nil
}

type bot struct {
	lifecycle.Unsupported
	connection lifecycle.Connection
	gateway    lifecycle.OrderedGateway
}

func (bot) Close(context.Context) error { return nil }

func (b bot) Send(ctx context.Context, request lifecycle.SendRequest) ([]lifecycle.Part, error) {
	misbehave("send")
	for has("floods-inbound") {
		b.gateway.Accept(lifecycle.Event{Class: lifecycle.ClassIgnore})
	}
	for has("floods-submit") {
		_, _ = b.gateway.Submit(ctx, lifecycle.Message{ID: "m", Target: request.Message.Target, Payloads: []lifecycle.Payload{{Text: "x"}}})
	}
	params := map[string]string{"chat_id": request.Message.Target.ID, "text": gjson.GetBytes(request.Unit.Payload, "text").String()}
	if has("sends-dice") {
		b.call("sendDice", params)
	}
	id := b.call("sendMessage", params)
	if id == "" && has("retries") {
		id = b.call("sendMessage", params)
	}
	if id == "" {
		return nil, &lifecycle.Failure{Kind: lifecycle.KindTransient, Sent: lifecycle.SentMaybe, Message: "no answer"}
	}
	if has("invents-ids") {
		id += "000"
	}
	return []lifecycle.Part{{PlatformMessageID: id}}, nil
}

// call gives the id of the message that it made, if it learns of one.
func (b bot) call(method string, params map[string]string) string {
	body, _ := json.Marshal(params)
	response, err := http.Post(b.connection.BaseURL()+"/bot"+b.connection.Token()+"/"+method, "application/json", bytes.NewReader(body))
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return gjson.GetBytes(answer, "result.message_id").String()
}
