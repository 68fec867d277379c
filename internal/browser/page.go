package browser

import (
	"context"
	"slices"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Screen is what a page is shown on.
type Screen struct {
	Width, Height int64
	Dark          bool
}

// The usual screens.
var (
	Desktop = Screen{Width: 1200, Height: 900}
	Phone   = Screen{Width: 375, Height: 750}
)

// InDark is the same screen, for a user who prefers a dark scheme.
func (s Screen) InDark() Screen {
	s.Dark = true
	return s
}

// Page is one tab. Whatever goes wrong in it fails the test that opened it.
type Page struct {
	t   T
	ctx context.Context

	mu       sync.Mutex
	errors   []string
	requests []string
}

// Show puts the page on a screen.
func (p *Page) Show(screen Screen) {
	p.t.Helper()
	scheme := "light"
	if screen.Dark {
		scheme = "dark"
	}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	p.check(err)
	p.Do(chromedp.EmulateViewport(screen.Width, screen.Height))
}

// Do runs chromedp's actions, such as SendKeys.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// Click waits until a CSS selector matches something visible, and clicks it.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Texts gives the text that a reader sees in each match of a CSS selector. It does not wait.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, "[...document.querySelectorAll("+strconv.Quote(selector)+")].map(e => e.innerText)")
}

// Overflow is how many pixels wider than its screen the page is.
func (p *Page) Overflow() int {
	p.t.Helper()
	return Eval[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth")
}

// Eval gives the value of a JavaScript expression, once it has settled.
func Eval[V any](p *Page, expression string) V {
	p.t.Helper()
	return run(p, chromedp.Evaluate[V](expression, chromedp.EvalAwaitPromise))
}

// Errors lists the console's errors, uncaught exceptions, failed loads and breaches of the page's policy.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.errors)
}

// Requests lists the URLs that the tab has asked for, the page's own among them.
func (p *Page) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

func (p *Page) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		p.requests = append(p.requests, e.Request.URL)
	case *runtime.EventExceptionThrown:
		p.errors = append(p.errors, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" && len(e.Args) > 0 {
			p.errors = append(p.errors, string(e.Args[0].Value)+e.Args[0].Description)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			p.errors = append(p.errors, e.Entry.Text)
		}
	}
}

func run[V any](p *Page, action chromedp.Action[V]) V {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	p.check(err)
	return value
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal("in the browser: ", err)
	}
}
