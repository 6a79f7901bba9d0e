//go:build browser

package report

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tab is a report in a browser.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// open writes a report and shows it in Chromium: $CHROMIUM, or the one on PATH.
// The test fails if the page ever logs anything, or asks for anything but itself.
func open(t *testing.T, r *Report, before ...chromedp.Action) tab {
	t.Helper()
	binary, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	require.NoError(t, err, "install chromium, or name a browser in $CHROMIUM")
	file := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, os.WriteFile(file, []byte(render(t, r, "simrun run size-drift")), 0o600))
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()

	ctx, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx,
		chromedp.ExecPath(binary), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it cannot start as root otherwise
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
			requests = append(requests, e.Request.URL)
		case *runtime.EventConsoleAPICalled:
			messages = append(messages, "console."+e.Type.String())
		case *runtime.EventExceptionThrown:
			messages = append(messages, e.ExceptionDetails.Error())
		case *log.EventEntryAdded: // what the page's content policy blocks shows here
			messages = append(messages, e.Entry.Text)
		}
	})
	page := tab{t, ctx}
	page.do(chromedp.EmulateViewport(1200, 900), chromedp.Tasks(before), chromedp.Navigate(address))
	t.Cleanup(func() {
		value[int](page, "0") // events that were sent before it have then arrived
		mu.Lock()
		defer mu.Unlock()
		assert.Equal(t, []string{address}, requests)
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
	return value[int](p, fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length", selector))
}

type box struct{ X, Y, Width, Height float64 }

func (p tab) box(selector string) box {
	return value[box](p, fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", selector))
}

func (p tab) assertNoSidewaysScroll() {
	assert.Zero(p.t, value[int](p, "document.documentElement.scrollWidth - document.documentElement.clientWidth"))
}

const poolArea = `rect[data-subject="pool 0"]`

func TestBrowserPointsClicksAndFilters(t *testing.T) {
	page := open(t, Run(run(t, sizeDrift(t))))

	page.do(chromedp.ScrollIntoView(poolArea, chromedp.ByQuery))
	area := page.box(poolArea)
	page.do(chromedp.MouseEvent("mouseMoved", area.X+area.Width*425/1200, area.Y+area.Height/2))
	assert.Regexp(t, `^At 7m[4-6]s · workers: believed 48, Azure's capacity 86, Ready nodes 86 · pending pods 5$`, page.text("#readout"))

	page.do(chromedp.Click(`a[data-at="430"]`, chromedp.ByQuery))
	assert.Regexp(t, `^At 7m10s · workers: believed 53, Azure's capacity 53, .* believed 48`, page.text("#readout"))
	area, found := page.box(poolArea), page.box(".found")
	assert.InDelta(t, area.X+area.Width*430/1200, found.X+found.Width/2, 1)
	assert.True(t, found.Y >= 0 && found.Y+found.Height <= 900, "it is in view: %+v", found)

	page.do(chromedp.Focus("#picture svg", chromedp.ByQuery), chromedp.KeyEvent(kb.ArrowLeft))
	assert.Contains(t, page.text("#readout"), "At 7m9s · workers: believed 48,")

	assert.Equal(t, 43, page.visible("tbody tr"))
	page.do(chromedp.SendKeys("#filter", "SETcap", chromedp.ByQuery))
	assert.Equal(t, 4, page.visible("tbody tr"))
	page.do(chromedp.SendKeys("#filter", " remove", chromedp.ByQuery))
	assert.Equal(t, 1, page.visible("tbody tr"))
	assert.Contains(t, page.text("#count"), "1 of 43")
}

func TestBrowserKeepsTextAsTextAtPhoneWidth(t *testing.T) {
	page := open(t, Run(run(t, awkwardDrift(t))), chromedp.EmulateViewport(360, 740))
	assert.Contains(t, page.text("h1"), awkward)
	assert.Zero(t, page.visible("img"))
	page.assertNoSidewaysScroll()

	page.do(chromedp.Click(`a[data-at="430"]`, chromedp.ByQuery))
	assert.Contains(t, page.text("#readout"), awkward+": believed 53")
	found := page.box(".found")
	assert.True(t, found.X >= 0 && found.X+found.Width <= 360, "it is in view: %+v", found)

	// The layout's idea of how wide text is must hold in a browser too.
	assert.Empty(t, value[[]string](page, `(() => {
		const picture = document.querySelector("svg").getBoundingClientRect();
		const labels = [...document.querySelectorAll("svg text")].map(e => [e.textContent, e.getBoundingClientRect()]);
		const overlap = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
		return labels.filter(([, a]) => a.left < picture.left || a.right > picture.right || labels.some(([, b]) => a !== b && overlap(a, b))).map(([text]) => text);
	})()`))
}

func TestBrowserWithoutJavaScriptAndInPrint(t *testing.T) {
	report := Run(run(t, sizeDrift(t)))
	for name, setting := range map[string]chromedp.Action{
		"no script": emulation.SetScriptExecutionDisabled(true),
		"print":     chromedp.Tasks{emulation.SetEmulatedMedia().WithMedia("print"), chromedp.EmulateViewport(600, 900)},
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, report, setting)
			assert.Zero(t, page.visible(".live, input"), "nothing is offered that does not work")
			assert.Equal(t, 43, page.visible("tbody tr"))
			assert.Equal(t, 6, page.visible("#verdict, #causes, #picture svg, #basis, #repeat, #scenario"))
			assert.InDelta(t, page.box("figure").Width, page.box("#picture svg").Width, 1, "the whole picture shows")
			page.assertNoSidewaysScroll()
		})
	}
}

func TestBrowserFiltersAComparison(t *testing.T) {
	page := open(t, comparison(t, sizeDrift(t)), chromedp.EmulateViewport(360, 740))
	page.assertNoSidewaysScroll()
	assert.Equal(t, 2, page.visible("tbody tr"))
	page.do(chromedp.SendKeys("#filter", "1.28.5", chromedp.ByQuery)) // folded into 1.28.4–1.28.6
	assert.Equal(t, 1, page.visible("tbody tr"))
	assert.Contains(t, page.text("tbody tr:not([hidden])"), "33 VMs lost")
}
