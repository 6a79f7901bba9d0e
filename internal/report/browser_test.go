//go:build browser

package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/text/clock"
)

// browser is shared, as it takes longer to start than most tests take.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

// startBrowser starts Chromium: $CHROMIUM, or the one on PATH.
func startBrowser() {
	ctx, stop := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")),
		chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it cannot start as root otherwise
	ctx, closeTab := chromedp.NewContext(ctx)
	browser.ctx, browser.stop, browser.err = ctx, func() { closeTab(); stop() }, chromedp.Run(ctx)
}

// tab is a report in a browser.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// open writes a report and shows it. The test fails if the page ever logs anything, or asks for anything but itself.
func open(t *testing.T, r *Report, before ...chromedp.Action) tab {
	t.Helper()
	browser.once.Do(startBrowser)
	require.NoError(t, browser.err, "install chromium, or name a browser in $CHROMIUM")
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, []byte(render(t, r)), 0o600))
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()

	ctx, stop := context.WithTimeout(browser.ctx, 2*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)

	var mu sync.Mutex
	var requests, messages []string
	chromedp.ListenTarget(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != address {
				requests = append(requests, e.Request.URL)
			}
		case *runtime.EventConsoleAPICalled:
			messages = append(messages, "console."+e.Type.String())
		case *runtime.EventExceptionThrown:
			messages = append(messages, e.ExceptionDetails.Error())
		case *log.EventEntryAdded: // what the page's content policy blocks shows here
			messages = append(messages, e.Entry.Text)
		}
	})
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1200, 800), emulation.SetFocusEmulationEnabled(true),
		chromedp.Tasks(before), chromedp.Navigate(address))
	t.Cleanup(func() {
		value[int](page, "0") // events that were sent before it have then arrived
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, requests)
		assert.Empty(t, messages)
	})
	return page
}

func (p tab) do(actions ...chromedp.Action) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Run(p.ctx, actions...))
}

func value[T any](p tab, expression string) (result T) {
	p.t.Helper()
	p.do(chromedp.Evaluate(expression, &result))
	return result
}

func (p tab) text(selector string) string {
	return value[string](p, fmt.Sprintf("document.querySelector(%q).textContent", selector))
}

// visible counts the elements that are shown.
func (p tab) visible(selector string) int {
	return value[int](p, fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length",
		selector))
}

type box struct{ X, Y, Width, Height float64 }

func (p tab) box(selector string) box {
	return value[box](p, fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector))
}

func (p tab) assertNoSidewaysScroll() {
	assert.Zero(p.t, value[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"))
}

// click uses the mouse, and so needs the element to be on top and in view.
func (p tab) click(selector string) {
	p.t.Helper()
	b := p.reveal(selector)
	p.do(chromedp.MouseClickXY(b.X+min(b.Width/2, 8), b.Y+min(b.Height/2, 8)))
}

func (p tab) reveal(selector string) box {
	value[any](p, fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'center'}) ?? 0", selector))
	return p.box(selector)
}

func (p tab) onScreen(selector string) bool {
	b := p.box(selector)
	return b.Height > 0 && b.Y >= 0 && b.Y+b.Height <= value[float64](p, "innerHeight") &&
		b.X >= 0 && b.X+b.Width <= value[float64](p, "innerWidth")
}

// eventually waits for what a browser does in its own time.
func (p tab) eventually(condition string) {
	p.t.Helper()
	for !value[bool](p, condition) {
		p.do(chromedp.Sleep(20 * time.Millisecond))
	}
}

// plot returns the place on the screen of a share of the way across the first panel.
func (p tab) plot(share float64) (x, y float64) {
	const numbers, margin = 36, 10
	b := p.reveal("#tracks .panel:has(.marks) > div > svg")
	return b.X + numbers + share*(b.Width-numbers-margin), b.Y + b.Height/2
}

func (p tab) window() (from, until time.Duration) {
	p.t.Helper()
	from, until, err := clock.Clock{End: math.MaxInt64}.ParseSpan(strings.Replace(p.text("#window"), "–", "..", 1))
	require.NoError(p.t, err)
	return from, until
}

func (p tab) assertWindow(from, until, slack time.Duration) {
	p.t.Helper()
	gotFrom, gotUntil := p.window()
	assert.InDelta(p.t, from, gotFrom, float64(slack), p.text("#window"))
	assert.InDelta(p.t, until, gotUntil, float64(slack), p.text("#window"))
}

func (p tab) filter(query string) (rows int) {
	value[any](p, `document.getElementById("filter").select() ?? 0`)
	p.do(chromedp.Focus("#filter", chromedp.ByQuery), input.InsertText(query))
	return p.visible("tbody tr")
}

func phone() chromedp.Action {
	return chromedp.EmulateViewport(360, 740, chromedp.EmulateTouch)
}
