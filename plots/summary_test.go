package plots

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/plots/internal/sheet"
	"github.com/azscalesim/azscalesim/scenarios"
)

func losing(vms int) Outcome {
	return Outcome{
		Harms: []check.Harm{{Kind: check.BusyVMsLost}}, Broken: []scenarios.Invariant{scenarios.NoUndrainedLoss},
		Scores: check.Scores{VMsLost: check.VMsLost{Autoscaler: vms}},
	}
}

func TestTheGridFoldsReleasesThatFareAlikeWithEverySetting(t *testing.T) {
	var releases []*release.Release
	for _, name := range []string{"1.28.3", "1.28.4", "1.28.5", "1.28.6"} {
		r, err := release.Lookup(name)
		require.NoError(t, err)
		releases = append(releases, r)
	}
	s := scenarios.New()
	s.Autoscaler.Release = "1.28.4"
	lacking := losing(33)
	lacking.Ignored = []string{"strictCacheUpdates"}
	slow := Outcome{Broken: []scenarios.Invariant{scenarios.PodsGetNodes}}

	g := Grid(s, releases, []string{"", "autoscaler.config.strictCacheUpdates=true"}, []Outcome{
		losing(33), losing(33), losing(33), {UnfiredFaults: []string{"stuck"}},
		lacking, lacking, slow, {},
	}).layout.(*chart.Grid)
	lost := chart.Cell{Text: "33 busy VMs lost", Harm: chart.Lost}
	assert.Equal(t, []chart.GridRow{
		{Title: "1.28.3–1.28.4 *", Cells: []chart.Cell{lost, {Text: "33 busy VMs lost [1]", Harm: chart.Lost}}},
		{Title: "1.28.5", Cells: []chart.Cell{lost, {Text: "pods waited too long for nodes", Harm: chart.Broken}}},
		{Title: "1.28.6", Cells: []chart.Cell{
			{Text: "not exercised", Harm: chart.Untested}, {Text: "no harm, and no invariant broke"},
		}},
	}, g.Rows)
	assert.Equal(t, "strictCacheUpdates=true", g.Columns[1])
	assert.Equal(t, "[1] These releases lack strictCacheUpdates.", g.Footnotes[0])
	assert.Equal(t, "Affected: 6 of 8 combinations; not exercised: 1", g.Finding)
}

func TestTheSpreadCountsRuns(t *testing.T) {
	runs := []Outcome{{}, {}, {UnfiredFaults: []string{"stuck"}}, losing(1), losing(5), losing(6), losing(33)}
	runs[0] = Outcome{Harms: runs[3].Harms, Scores: check.Scores{VMsLost: check.VMsLost{Outside: 17}}}
	b := Spread(scenarios.New(), runs).layout.(*chart.Bars)
	assert.Equal(t, "5 of 7 runs had harm, and 4 broke an invariant; in 4 the autoscaler removed busy VMs", b.Finding)
	require.Len(t, b.Groups, 3)
	assert.Equal(t, []chart.Bar{
		{Title: "any", Count: 4, Bad: true}, {Title: "no-undrained-loss", Count: 4, Bad: true}, {Title: "none, but a fault never fired", Count: 1},
	}, b.Groups[1].Bars)
	var bins []string
	for _, bar := range b.Groups[2].Bars {
		bins = append(bins, fmt.Sprint(bar.Title, ":", bar.Count))
	}
	assert.Equal(t, "0:2 1–5:2 6–10:1 11–15:0 16–20:1 21–25:0 26–30:0 31–35:1", strings.Join(bins, " "))
}

func TestAHistogramHasEveryValueInFewBins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := slices.Sorted(slices.Values(rapid.SliceOf(rapid.Int64Range(0, 1e12)).Draw(t, "values")))
		bars, total := histogram(values, true), 0
		for _, bar := range bars {
			total += bar.Count
		}
		assert.Equal(t, len(values), total)
		assert.LessOrEqual(t, len(bars), 12)
	})
}

func TestGridsAndSpreadsAreLegible(t *testing.T) {
	everything := losing(0)
	everything.Broken, everything.UnfiredFaults, everything.Ignored = scenarios.Invariants(), awkwardNames, awkwardNames
	everything.Scores.PodMinutesPending = 1e12
	releases := release.All()[:6]
	for columns := 1; columns <= len(awkwardNames); columns += 2 {
		s := scenarios.New()
		s.Name, s.About, s.Seed = awkwardNames[columns-1], awkwardNames[columns-1], 1<<63
		var outcomes []Outcome
		for i := range columns * len(releases) {
			outcomes = append(outcomes, []Outcome{{}, losing(i), everything, {}}[i%4])
		}
		for _, format := range []sheet.Format{sheet.SVG, sheet.PNG, sheet.Phone} {
			assertLegible(t, Grid(s, releases, awkwardNames[len(awkwardNames)-columns:], outcomes).layout.Draw(format))
			assertLegible(t, Spread(s, outcomes).layout.Draw(format))
		}
	}
}

func TestOnlyAReleaseThatLeavesNoPodWaitingIsBlue(t *testing.T) {
	stuck := Outcome{Harms: []check.Harm{{Kind: check.PodsWaited, Brief: "1 pod waited 20m", Cause: "failed VMs"}}}
	g := Grid(scenarios.New(), release.All()[:3], []string{""}, []Outcome{stuck, {Unsettled: true}, {}})
	var cells []chart.Cell
	for _, row := range g.layout.(*chart.Grid).Rows {
		cells = append(cells, row.Cells...)
	}
	assert.Equal(t, []chart.Cell{
		{Text: "1 pod waited 20m (failed VMs)", Harm: chart.Harmed},
		{Text: "ends with pods pending or the autoscaler down", Harm: chart.Untested},
		{Text: "no harm, and no invariant broke", Harm: chart.Harmless},
	}, cells)
}
