//go:build browser

package report

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/azscalesim/azscalesim/model/history"
)

const harmfulStep = `.steps a[data-at="430"]`

func aDay(t *testing.T) *Report { return report(t, changed(t, sizeDrift(t), "duration", "24h")) }

func TestBrowserOpensOnTheIncidentAndZoomsByMouseAndKeys(t *testing.T) {
	page := open(t, aDay(t))
	assert.Equal(t, "0s–12m", page.text("#window"))
	assert.Contains(t, page.text("#overview"), "24h")
	assert.Zero(t, page.visible("#still"))

	from, y := page.plot(0.5)
	until, _ := page.plot(0.75)
	left := chromedp.ButtonLeft
	page.do(chromedp.MouseEvent(input.MousePressed, from, y, left),
		chromedp.MouseEvent(input.MouseMoved, until, y, left),
		chromedp.MouseEvent(input.MouseReleased, until, y, left))
	page.assertWindow(6*time.Minute, 9*time.Minute, 2*time.Second)

	page.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent("-"))
	page.assertWindow(270*time.Second, 630*time.Second, 3*time.Second)
	page.do(chromedp.KeyEvent("+"))
	page.assertWindow(6*time.Minute, 9*time.Minute, 3*time.Second)

	before := page.text("#window")
	page.do(input.DispatchMouseEvent(input.MouseWheel, from, y).WithDeltaY(-100).WithModifiers(input.ModifierCtrl))
	page.eventually(`document.getElementById("window").textContent != "` + before + `"`)
	page.assertWindow(395*time.Second, 505*time.Second, 4*time.Second)

	overview := page.reveal("#overview svg")
	page.do(chromedp.MouseClickXY(overview.X+36+(overview.Width-46)/2, overview.Y+9))
	page.assertWindow(12*time.Hour, 12*time.Hour, 4*time.Minute)
	page.click("#to-whole")
	assert.Equal(t, "0s–24h", page.text("#window"))
	page.click("#to-start")
	assert.Equal(t, "0s–12m", page.text("#window"))
}

func TestBrowserZoomsMovesAndReadsByTouch(t *testing.T) {
	page := open(t, aDay(t), phone())
	touch := func(kind input.TouchType, shares ...float64) {
		points := []*input.TouchPoint{}
		for i, share := range shares {
			x, y := page.plot(share)
			points = append(points, &input.TouchPoint{X: x, Y: y, ID: float64(i + 1)})
		}
		page.do(input.DispatchTouchEvent(kind, points))
	}
	touch(input.TouchStart, 430.0/720)
	touch(input.TouchEnd)
	assert.Regexp(t, `^7m\d+s · .*→`, page.text("#facts"))
	assert.True(t, page.onScreen("#readout"))

	touch(input.TouchStart, 0.375, 0.625)
	touch(input.TouchMove, 0.25, 0.75)
	touch(input.TouchEnd)
	page.assertWindow(3*time.Minute, 9*time.Minute, 5*time.Second)

	touch(input.TouchStart, 0.75)
	touch(input.TouchMove, 0.25)
	touch(input.TouchEnd)
	page.assertWindow(6*time.Minute, 12*time.Minute, 8*time.Second)
}

func TestBrowserShowsAStepsChangeAndKeepsIt(t *testing.T) {
	page := open(t, aDay(t))
	page.do(chromedp.MouseEvent(page.pointAt(600.0 / 720)))
	assert.Contains(t, page.text("#tracks"), "Ready nodes91")

	page.click(harmfulStep)
	const change = "7m10s · Nodes in workers: size the autoscaler believes 48 → 53, Azure's capacity 86 → 53"
	assert.Contains(t, page.text("#facts"), change)
	assert.True(t, page.onScreen("#readout"))
	x, _ := page.plot(430.0 / 720)
	assert.InDelta(t, x, page.box("#found").X, 1.5)

	page.do(chromedp.MouseEvent(page.pointAt(0.1)))
	assert.Contains(t, page.text("#facts"), change)

	page.do(chromedp.KeyEvent(kb.ArrowLeft))
	assert.Equal(t, "7m3s · pending pods 0 → 5 · events: web: 86 → 91 pods", page.text("#facts"))
	page.do(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(input.ModifierShift)))
	assert.Equal(t, "7m4s · nothing changes", page.text("#facts"))

	page.click(`.steps a[data-at="10"]`)
	assert.Contains(t, page.text("#facts"), "10s–6m30s · Nodes in workers: size the autoscaler believes 87 → 48")
	page.click(`.steps a[data-at="15"]`)
	assert.Contains(t, page.text("#facts"), "believes 86 → 48 → 53")
}

func (p tab) pointAt(share float64) (kind input.MouseType, x, y float64) {
	x, y = p.plot(share)
	return input.MouseMoved, x, y
}

func TestBrowserShowsALogsOwnTimes(t *testing.T) {
	page := open(t, report(t, fromLog(t)))
	page.click(harmfulStep)
	assert.Regexp(t, "^09:07:10 · ", page.text("#facts"))
	assert.Contains(t, page.text("#tracks .axis"), "09:0009:02")
	assert.Contains(t, page.text("#tracks"), "Inferred fault")
}

func TestBrowserOpensAPoolThatHasNoPanel(t *testing.T) {
	s := changed(t, sizeDrift(t), "pools", `[{name: workers, min: 1, max: 120, vms: 86, failedVMs: 1},
		{name: b, max: 1}, {name: c, max: 1}, {name: last, max: 1}]`)
	s.Workloads[0].Pools = []string{"workers"}
	page := open(t, report(t, s))
	assert.NotContains(t, page.text("#tracks"), "last")
	page.click("#tracks summary")
	page.eventually(`document.querySelectorAll("#tracks details .track > div > svg:has(path)").length == 2`)
	assert.Contains(t, page.text("#tracks"), "last (min 0, max 1)")
}

// The picture of a long run is thinned, and the page's is not.
func TestBrowserReadsAnySecondOfABusyMonth(t *testing.T) {
	r := run(t, sizeDrift(t))
	h := r.History
	h.End, r.Scenario.Duration = 720*time.Hour, 720*time.Hour
	for i := range int32(40_000) {
		state := history.PoolState{CurSize: 91, Capacity: 91, ReadyNodes: 80 + i%11}
		at := time.Hour + time.Duration(i)*time.Minute
		h.Pools[0].Samples = append(h.Pools[0].Samples, history.Sample{At: at, PoolState: state})
	}
	page := open(t, Run(r, Advice{}))
	page.click("#to-whole")
	assert.Less(t, value[int](page, `document.getElementById("timeline").innerHTML.length`), 300_000)
	page.do(chromedp.MouseClickXY(page.plot(1)), chromedp.KeyEvent(kb.ArrowLeft))
	assert.Equal(t, "667h39m · Nodes in workers: Ready nodes 82 → 83", page.text("#facts"))
}
