// Package browser lets a test use a page in headless Chromium. Start at [Start].
package browser

import (
	"context"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/conform/conform/internal/needs"
)

const (
	program = "chromium"
	// patience bounds each wait, so that a page which never gets there fails its test.
	patience = time.Minute
)

// T is the part of testing.T, and of GinkgoT(), that this package uses.
type T interface {
	needs.T
	Cleanup(func())
}

// Browser is one Chromium. It is slow to start, so let specs share it.
type Browser struct {
	ctx context.Context
}

// Start starts Chromium until the test ends, and skips the test if there is none.
func Start(t T) *Browser {
	t.Helper()
	needs.Program(t, program)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		// Chromium's sandbox does not run as root.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal("cannot start ", program, ": ", err)
	}
	return &Browser{ctx}
}

// Open loads a URL in a new tab, as on a [Desktop], until the test ends.
func (b *Browser) Open(t T, url string) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	p := &Page{t: t, ctx: ctx}
	p.check(chromedp.Listen(ctx, p.note))
	p.Show(Desktop)
	p.Do(chromedp.Navigate(url))
	return p
}
