package adapters_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/lifecycle/boltstore"
	"github.com/conform/conform/reports"
)

// serveBot, in the environment, makes the test binary a whole bot: the engine, bbolt, the
// platform's reference adapter, and a model whose answer shows as it is written.
const serveBot = "SERVE_BOT"

func wholeBot() error {
	ctx, all := context.Background(), references()
	channel := all[slices.IndexFunc(all, func(r reference) bool { return r.of.platform() == os.Getenv("CONFORM_PLATFORM") })].of(nil)
	account := lifecycle.Account{ID: "bot", StateDir: os.Getenv("CONFORM_STATE_DIR"), Receive: true, Config: json.RawMessage(os.Getenv(serveBot))}
	store, err := boltstore.Open(filepath.Join(account.StateDir, "bot.db"))
	if err := errors.Join(err, json.Unmarshal([]byte(os.Getenv("CONFORM_CONNECTION")), &account.Connection)); err != nil {
		return err
	}
	var engine *lifecycle.Engine
	engine, err = lifecycle.Open(lifecycle.Config{Store: store, Handler: func(ctx context.Context, d *lifecycle.Dispatch) error {
		return relayModel(ctx, engine, d)
	}})
	if err != nil {
		return err
	}
	adapter, err := engine.Connect(ctx, channel, account)
	if err != nil {
		return err
	}
	if own, _ := url.Parse(adapter.WebhookURL()); own.Host != "" {
		forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = own }}
		go func() {
			_ = (&http.Server{Addr: "127.0.0.1:" + os.Getenv("CONFORM_WEBHOOK_PORT"), Handler: forward}).ListenAndServe()
		}() //nolint:gosec // It lives for one case.
	}
	return engine.Run(ctx)
}

func relayModel(ctx context.Context, engine *lifecycle.Engine, d *lifecycle.Dispatch) error {
	live, err := engine.Begin(lifecycle.LiveRequest{Request: d.Request(d.Answer())})
	if err != nil {
		return err
	}
	body, _ := json.Marshal(map[string]any{"stream": true, "input": d.Text()})
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("CONFORM_MODEL_URL")+"/responses", bytes.NewReader(body))
	text := ""
	if response, err := http.DefaultClient.Do(request); err == nil {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			var event struct{ Delta string }
			if json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &event) == nil && event.Delta != "" {
				text += event.Delta
				live.Update(text)
			}
		}
	}
	if text == "" {
		text = "Sorry, I cannot think."
	}
	_, err = live.Finalize(ctx, d.Answer(lifecycle.Payload{Text: text}))
	return err
}

var _ = Describe("a whole bot on a reference adapter", Label("bot"), Ordered, ContinueOnFailure, func() {
	// Each run is nearly all silence, so several go at once.
	turns := make(chan struct{}, 7)
	var runs []func() (*reports.Report, error)
	BeforeAll(func() {
		if !*whole {
			Skip("this takes -whole")
		}
		if suite, _ := GinkgoConfiguration(); len(suite.FocusStrings) == 0 {
			for _, run := range runs {
				go func() { _, _ = run() }()
			}
		}
	})

	for _, r := range references() {
		for _, byWebhook := range map[webhookUse][]bool{0: {false}, onRequest: {false, true}, byDefault: {true}}[r.webhook] {
			self, _ := os.Executable()
			options := launcher.BotOptions{Options: launcher.Options{Platform: r.of.platform()}, Command: []string{self}, Env: []string{serveBot + "={}"}}
			if byWebhook {
				options.Webhook, options.Env = "/", []string{serveBot + `={"webhook": true}`}
			}
			run := sync.OnceValues(func() (*reports.Report, error) {
				turns <- struct{}{}
				defer func() { <-turns }()
				bot, err := launcher.PrepareBot(context.Background(), ".", options)
				if err != nil {
					return nil, err
				}
				defer bot.Close()
				return conformance.RunBot(context.Background(), bot, conformance.BotOptions{Options: conformance.Options{Platform: bot.Platform}, Webhook: bot.Webhook})
			})
			runs = append(runs, run)
			It("passes on "+r.of.platform()+map[bool]string{true: ", by webhook"}[byWebhook], func() {
				report, err := run()
				Expect(err).NotTo(HaveOccurred())
				Expect(reports.WriteTerminal(GinkgoWriter, report, false)).To(Succeed())
				Expect(report.Verdict).To(Equal(reports.Certified))
				Expect(report.Warnings).To(BeEmpty())
			})
		}
	}
})
