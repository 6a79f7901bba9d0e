//go:build browser

package report

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/internal/explore/compare"
	"github.com/azscalesim/azscalesim/internal/verdict/result"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

func TestBrowserHasTheAnswerOnTheFirstScreen(t *testing.T) {
	r := advised(t, sizeDrift(t))
	for _, screen := range []chromedp.Action{chromedp.EmulateViewport(1280, 720), phone()} {
		page := open(t, r, screen)
		assert.Equal(t, 4, page.visible(".answers dd"))
		assert.True(t, page.onScreen(".answers"), "%+v", page.box(".answers"))
	}
}

func TestBrowserLinksStepsAndCallsBothWays(t *testing.T) {
	page := open(t, report(t, sizeDrift(t)))
	assert.Equal(t, 1, page.filter("DELETEinst failed"))
	assert.Contains(t, page.text("#count"), "1 of 6")

	page.click(`li:has(a[data-at="430"]) .calls`) // which the filter hides
	page.eventually(`!!document.querySelector("tr:target")`)
	assert.Contains(t, page.text("tr:target"), "capacity 86 → 53")
	assert.True(t, page.onScreen("tr:target"))
	assert.Equal(t, 6, page.visible("tbody tr"))

	page.click("tr:target a")
	assert.Contains(t, page.text("#facts"), "48 → 53")

	value[any](page, "history.back() ?? 0")
	page.eventually(`document.getElementById("filter").value == "DELETEinst failed"`)
	assert.Equal(t, 1, page.visible("tbody tr"))

	page.do(chromedp.Reload())
	page.eventually(`document.getElementById("filter").value == "DELETEinst failed"`)
	assert.Equal(t, 1, page.visible("tbody tr"))
}

func TestBrowserFindsASeedAndCopiesItsCommand(t *testing.T) {
	spread, err := result.Seeds(t.Context(), sizeDrift(t), 140)
	require.NoError(t, err)
	page := open(t, Seeds(spread))
	for _, seed := range []int{36, 33, 3} { // every run loses 33 VMs
		assert.Equal(t, 1, page.filter(fmt.Sprint("seed ", seed)))
		assert.Equal(t, fmt.Sprint(seed), page.text("tbody tr:not([hidden]) td"))
	}

	value[any](page, `document.onpaste = (e) => (window.pasted = e.clipboardData.getData("text")), 0`)
	paste := func(button string) string {
		page.click(button)
		page.eventually(fmt.Sprintf(`document.querySelector(%q).textContent == "Copied"`, button))
		page.do(chromedp.Focus("#filter", chromedp.ByQuery),
			input.DispatchKeyEvent(input.KeyDown).WithCommands([]string{"paste"}))
		return value[string](page, "window.pasted")
	}
	const saves = `(?s)^cat > size-drift-\w+\.yaml <<.*failedVMs: 1.*\nsimrun run size-drift-\w+\.yaml`
	assert.Regexp(t, saves+" --seed 1$", paste("#verdict .copy"))
	value[any](page, `delete Navigator.prototype.clipboard`) // as on plain HTTP
	assert.Regexp(t, saves+"$", paste("#repeat .copy"))
}

func TestBrowserFindsARelease(t *testing.T) {
	page := open(t, comparison(t, sizeDrift(t)))
	for query, want := range map[string]string{"v1.31.5": "1 pod waited", "release 1.28.5": "33 busy VMs lost"} {
		assert.Equal(t, 1, page.filter(query))
		assert.Contains(t, page.text("tbody tr:not([hidden])"), want)
	}
	assert.Zero(t, page.filter("1.2"))
}

func tuning(t *testing.T) *Report {
	s, err := scenarios.Builtin("up-and-down")
	require.NoError(t, err)
	own, err := s.Autoscaler.Build()
	require.NoError(t, err)
	axis, err := compare.ParseAxis("autoscaler.flags.scale-down-unneeded-time=2m,20m")
	require.NoError(t, err)
	table, err := compare.Run(t.Context(), s, []*release.Release{own}, []compare.Axis{axis})
	require.NoError(t, err)
	return Comparison(table)
}

// brokenWords lists the words of the table that do not stand on one line, though they would fit.
const brokenWords = `[...document.querySelectorAll("td, td *")].flatMap((e) => [...e.childNodes])
	.filter((node) => node.nodeType == Node.TEXT_NODE)
	.flatMap((node) => [...node.data.matchAll(/\S{1,32}(?!\S)/g)].filter((word) => {
		const range = new Range();
		range.setStart(node, word.index);
		range.setEnd(node, word.index + word[0].length);
		return !/\S/.test(node.data[word.index - 1] ?? "") && range.getClientRects().length > 1;
	}).map(String))`

// illegible lists the labels and cells that are cut off at the side, or too small to read.
const illegible = `[...document.querySelectorAll("svg text, .track > div, td")].filter((e) => {
	const box = e.getBoundingClientRect();
	return e.checkVisibility() && e.textContent && (box.left < 0 || box.right > innerWidth || box.height < 8.5);
}).map((e) => e.textContent)`

func TestBrowserShowsEveryPageOnAPhoneInTheDark(t *testing.T) {
	dark := emulation.SetEmulatedMedia().
		WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: "dark"}})
	for name, r := range map[string]*Report{
		"run": report(t, sizeDrift(t)), "seeds": seeds(t, sizeDrift(t)), "compare": comparison(t, sizeDrift(t)),
		"tuning": tuning(t),
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, r, phone(), dark)
			page.assertNoSidewaysScroll()
			assert.Empty(t, value[[]string](page, illegible))
			assert.Empty(t, value[[]string](page, brokenWords))
			assert.NotZero(t, page.visible(".copy"))

			const paper = "rgb(21, 24, 28)"
			assert.Equal(t, paper, value[string](page, "getComputedStyle(document.body).backgroundColor"))
			assert.Equal(t, paper, value[string](page, `getComputedStyle(document.querySelector(".narrow path")).fill`))

			page.do(chromedp.EmulateViewport(800, 600))
			assert.Empty(t, value[[]string](page, brokenWords))
		})
	}
}

func TestBrowserKeepsTextAsText(t *testing.T) {
	page := open(t, report(t, awkwardDrift(t)), phone())
	assert.Contains(t, page.text("#verdict"), awkward)
	page.click(harmfulStep)
	assert.Contains(t, page.text("#facts"), awkward+": size the autoscaler believes 48 → 53")
	assert.Zero(t, page.visible("img"))
	page.assertNoSidewaysScroll()
}

// overlaps lists the labels of the picture that leave it or touch another: the layout's
// idea of how wide text is must hold in a browser too.
const overlaps = `[...document.querySelectorAll("#still svg")].filter((e) => e.checkVisibility()).flatMap((svg) => {
	const picture = svg.getBoundingClientRect();
	const labels = [...svg.querySelectorAll("text")].map((e) => [e.textContent, e.getBoundingClientRect()]);
	const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
	return labels.filter(([, a]) => a.left < picture.left || a.right > picture.right ||
		labels.some(([, b]) => a !== b && meet(a, b))).map(([text]) => text);
})`

func TestBrowserWithoutJavaScriptAndInPrint(t *testing.T) {
	r := report(t, awkwardDrift(t))
	for name, setting := range map[string]chromedp.Action{
		"no script": chromedp.Tasks{emulation.SetScriptExecutionDisabled(true), phone()},
		"print": chromedp.Tasks{
			emulation.SetEmulatedMedia().WithMedia("print"), chromedp.EmulateViewport(600, 900),
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, r, setting)
			assert.Zero(t, page.visible(".live, input, button"), "nothing is offered that does not work")
			assert.Equal(t, 6, page.visible("tbody tr"))
			assert.Equal(t, 6, page.visible("#verdict, #causes, #still svg, #basis, #repeat, #script"))
			assert.Empty(t, value[[]string](page, overlaps))
			page.assertNoSidewaysScroll()
		})
	}
}
