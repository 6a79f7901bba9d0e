package plots

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/clock"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/imported"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// How much one picture shows. It says what it leaves out.
const (
	mostPanels    = 3  // pools with a panel of their own
	mostTiles     = 18 // further pools, drawn small
	mostWorkloads = 2  // autoscaled workloads
	mostFaults    = 8
)

// Timeline draws a run: each pool's believed size against the truth, the pods
// that waited, the calls, the faults and the violations. A long run is drawn around its incident.
func Timeline(s *scenarios.Scenario, h *history.History, v check.Verdict) *Figure {
	return timelineFigure(newRun(s, h, v).timeline())
}

func timelineFigure(t *chart.Timeline) *Figure { return &Figure{t.Heading, t} }

// run is a result, with what several parts of its picture need.
type run struct {
	*history.History
	scenario *scenarios.Scenario
	verdict  check.Verdict
	end      int
	clock    clock.Clock
	// worstFirst orders the pools by the harm in them.
	worstFirst []int
	// windows has the time in which each fault could fire.
	windows []chart.Span
}

func newRun(s *scenarios.Scenario, h *history.History, v check.Verdict) *run {
	r := &run{History: h, scenario: s, verdict: v, end: max(seconds(h.End), 1), clock: imported.Clock(s)}
	r.rankPools()
	r.findWindows()
	return r
}

// seconds is safe for a time that never comes, on 32 bits too.
func seconds(d time.Duration) int { return int(min(d/time.Second, 1<<30)) }

func (r *run) span(from, until time.Duration) chart.Span {
	return chart.Span{From: min(seconds(from), r.end), Until: min(seconds(until), r.end)}
}

func (r *run) rankPools() {
	harm := make([]struct{ lost, worst, violations, drift, pending, changes int }, len(r.Pools))
	for _, removal := range r.Removals {
		harm[removal.Pool].lost += removal.Busy
	}
	if h := r.verdict.WorstHarm(); h != nil && h.Pool != history.NoPool {
		harm[h.Pool].worst = 1
	}
	for _, h := range r.verdict.Harms {
		if h.Pool != history.NoPool {
			harm[h.Pool].violations++
		}
	}
	for _, v := range r.verdict.Violations {
		if v.Pool != history.NoPool {
			harm[v.Pool].violations++
		}
	}
	for i, p := range r.Pools {
		for _, s := range p.Samples {
			if s.CurSize != -1 {
				harm[i].drift = max(harm[i].drift, int(s.CurSize-s.Capacity), int(s.Capacity-s.CurSize))
			}
			harm[i].pending = max(harm[i].pending, int(s.PendingPods))
		}
		harm[i].changes = len(p.Samples)
		r.worstFirst = append(r.worstFirst, i)
	}
	slices.SortStableFunc(r.worstFirst, func(i, j int) int {
		a, b := harm[i], harm[j]
		return cmp.Or(b.lost-a.lost, b.worst-a.worst, b.violations-a.violations,
			b.drift-a.drift, b.pending-a.pending, b.changes-a.changes)
	})
}

func (r *run) timeline() *chart.Timeline {
	t := &chart.Timeline{
		Heading: r.heading(), End: r.end, Window: r.window(), Start: r.clock.Start,
		FaultTitle: r.faultTitle(), Faults: r.faults(), Strip: r.strip(),
	}
	large, rest := r.worstFirst, []int(nil)
	if len(large) > mostPanels {
		large, rest = large[:mostPanels-1], large[mostPanels-1:]
	}
	for _, pool := range large {
		p := r.poolPanel(pool, false)
		p.Title, p.Subject = "Nodes in "+r.Pools[pool].Name, PoolSubject(pool)
		t.Panels = append(t.Panels, p)
	}
	// The process belongs to no pool, so what happens to it goes on the first panel.
	if len(t.Panels) > 0 {
		t.Panels[0].Marks = r.marks(func(v check.Violation) bool {
			return seriesOf(v) != chart.Pending && seriesOf(v) != chart.Replicas && (v.Pool == large[0] || v.Pool == history.NoPool)
		})
	}
	if r.aboutReplicas() {
		t.Panels = slices.Concat(r.loadPanels(), t.Panels, []chart.Panel{r.pendingPanel()})
	} else {
		t.Panels = slices.Concat(t.Panels, []chart.Panel{r.pendingPanel()}, r.loadPanels())
	}
	if len(rest) > 0 {
		t.Galleries = append(t.Galleries, r.otherPools(rest))
	}
	return t
}

// aboutReplicas reports whether all that broke is a pod autoscaler, which then comes first.
func (r *run) aboutReplicas() bool {
	return slices.Equal(r.verdict.Broken(), []scenarios.Invariant{scenarios.ReplicasTrackLoad})
}

// PoolSubject is the name by which a page finds the panel of a pool.
func PoolSubject(pool int) string { return fmt.Sprint("pool ", pool) }

func (r *run) otherPools(pools []int) chart.Gallery {
	g := chart.Gallery{Title: fmt.Sprintf("The other %d pools, worst first", len(pools)), Upper: "nodes"}
	if len(pools) > mostTiles {
		g.Title = fmt.Sprintf("The next worst %d of the %d pools; %d are not shown",
			mostTiles, len(r.Pools), len(pools)-mostTiles)
		pools = pools[:mostTiles]
	}
	for _, pool := range pools {
		tile := chart.Tile{Panel: r.poolPanel(pool, true), End: r.end}
		tile.Title, tile.Subject = r.Pools[pool].Name, PoolSubject(pool)
		if len(tile.Marks) > 0 {
			tile.Harm, tile.Caption = chart.Broken, markCaption(tile.Marks)
		}
		g.Tiles = append(g.Tiles, tile)
	}
	return g
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
