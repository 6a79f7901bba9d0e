package plots

import (
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
)

// drift draws size-drift with some paths set to some values.
func drift(t *testing.T, set ...string) *Figure {
	t.Helper()
	s := builtins(t, "size-drift")[0]
	for s.Variants = nil; len(set) > 0; set = set[2:] {
		var err error
		s.Expect = nil
		s, err = s.With(scenarios.Change{Path: set[0], Value: set[1]})
		require.NoError(t, err)
	}
	r, err := Replay(plainly).run(s)
	require.NoError(t, err)
	return timelineFigure(r.timeline())
}

func TestALongRunIsDrawnAroundItsIncident(t *testing.T) {
	assert.Equal(t, chart.Span{Until: 1200}, plotted(t, drift(t)).Window)
	assert.NotContains(t, labels(drift(t), sheet.SVG), "Whole run")

	day := drift(t, "duration", "24h")
	assert.Equal(t, chart.Span{Until: 720}, plotted(t, day).Window)
	assert.Regexp(t, "Whole run .* 24h Below: 0s–12m .*33 VMs removed", labels(day, sheet.SVG))

	harmless := drift(t, "duration", "24h", "faults", "[]")
	assert.Less(t, plotted(t, harmless).Window.Until, 1200, "nothing happens after that")
}

func TestAnIncidentLateInABusyRunIsFound(t *testing.T) {
	f := drift(t, "duration", "24h", "faults", "[]", "events", `[
		{at: 1h, do: scale, replicas: 90}, {at: 15h, do: setCapacity, capacity: 70},
		{at: 23h, do: scale, replicas: 80}]`)
	window := plotted(t, f).Window
	assert.InDelta(t, 15*3600-120, window.From, 60)
	assert.InDelta(t, 15*3600+300, window.Until, 240)
}

func TestAWindowSaysWhatItLeavesOutAndKeepsAllTheData(t *testing.T) {
	f := drift(t)
	f.SetWindow(7*time.Minute+25*time.Second, 12*time.Minute)
	text := labels(f, sheet.SVG)
	assert.Contains(t, text, "deleteInstances fails after 5s (not in this window)")
	assert.Contains(t, text, "Not in this window, at 5m15s: believed 56")
	assert.Contains(t, text, "in the whole run: 4 succeeded")
	assert.NotContains(t, text, "delete calls")
	assert.Equal(t, plotted(t, drift(t)).Panels, plotted(t, f).Panels)
}

func TestTheDescriptionHeadsOnlyTheResultThatItDescribes(t *testing.T) {
	assert.Contains(t, plotted(t, drift(t)).About, "removes 33 VMs")
	cured := plotted(t, drift(t, "faults", "[]"))
	assert.Empty(t, cured.About)
	assert.Contains(t, cured.Foot, "need not hold for this result: A delete that keeps failing")
}

func TestEveryColourHasADarkShade(t *testing.T) {
	busy := storm{name: "p", pools: 5, nodes: 9, duration: time.Hour, changes: 40, faults: 3}.figure()
	grid := Hazards(scenarios.New(), "x", []string{"a"}, nil)
	tradeoff := Tradeoff(scenarios.New(), "x", "VM-hours",
		[]Choice{{Own: true, Risky: true}, {Unbeaten: true}, {Unbeaten: true}})
	for _, f := range []*Figure{busy, grid, tradeoff, Spread(scenarios.New(), []Outcome{losing(1), {}})} {
		e, err := f.Embed()
		require.NoError(t, err)
		for _, colour := range regexp.MustCompile(`#[0-9A-F]{6}`).FindAllString(string(e.Wide), -1) {
			require.Contains(t, e.CSS, `"fill:`+colour)
		}
	}
	for _, glyph := range busy.layout.(*chart.Timeline).Model().Glyphs {
		assert.NotEmpty(t, glyph.Path, glyph.Symbol)
	}
}

func TestAHarmThatRecursSoonIsDrawnWhole(t *testing.T) {
	s := builtins(t, "provider-id-mismatch")[0]
	s.Duration = 24 * time.Hour
	r, err := Replay(plainly).run(s)
	require.NoError(t, err)
	window, harm := r.window(), r.verdict.WorstHarm()
	assert.Less(t, window.From, seconds(harm.At))
	assert.Greater(t, window.Until, seconds(harm.Until))
	assert.Less(t, window.Until, 2*3600)
}
