package plots

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// poolPanel returns a pool's size, and for a tile its pending pods too.
func (r *run) poolPanel(pool int, tile bool) chart.Panel {
	source := r.Pools[pool]
	bounds := source.LatestBounds()
	p := chart.Panel{Bounds: &chart.Bounds{Min: bounds.Min, Max: bounds.Max}, Shade: r.shade(pool)}
	p.Marks = r.marks(func(v check.Violation) bool { return v.Pool == pool && (tile || seriesOf(v) != chart.Pending) })

	// A curSize of -1 means that there is none, unless subtraction led there.
	var changes []history.SizeChange
	for _, c := range r.Sizes {
		if c.Pool == pool {
			changes = append(changes, c)
		}
	}
	p.Series = []chart.Series{chart.Believed, chart.Capacity, chart.Ready, chart.Pending}
	first, last := 0, len(p.Series)-count(!tile)
	if len(changes) == 0 { // the provider keeps no size
		first = 1
	}
	p.Series = p.Series[first:last]
	if source.Deallocates {
		p.Series = append(p.Series, chart.Parked)
	}
	known := false
	for _, s := range source.Samples {
		for ; len(changes) > 0 && seconds(changes[0].At) <= seconds(s.At); changes = changes[1:] {
			known = changes[0].Reason != history.SizeForgotten
		}
		values := [...]int32{s.CurSize, s.Capacity, s.ReadyNodes, s.PendingPods}
		if !known {
			values[0] = chart.Unknown
		}
		p.Add(seconds(s.At), append(values[first:last:last], s.Parked)[:len(p.Series)]...)
	}
	return p
}

// pendingPanel adds up the workloads, as one pod can be pending in several pools.
func (r *run) pendingPanel() chart.Panel {
	p := chart.Panel{Title: "Pending pods", Subject: "pending", Shade: r.shade(history.NoPool)}
	p.Series = []chart.Series{chart.Pending}
	p.Marks = r.marks(func(v check.Violation) bool { return seriesOf(v) == chart.Pending })
	if len(p.Marks) > mostPanels {
		p.Marks[mostPanels-1].Text += fmt.Sprintf(" (and in %d more pools)", len(p.Marks)-mostPanels)
		p.Marks = p.Marks[:mostPanels]
	}
	deltas := map[int]int32{0: 0}
	for _, w := range r.Workloads {
		var before int32
		for _, d := range w.Demand {
			deltas[seconds(d.At)] += d.Pending - before
			before = d.Pending
		}
	}
	var total int32
	for _, at := range slices.Sorted(maps.Keys(deltas)) {
		total += deltas[at]
		p.Add(at, total)
	}
	return p
}

// autoscaled returns the workloads that have a pod autoscaler, worst first.
func (r *run) autoscaled() []int {
	var autoscaled []int
	harm := make([]struct{ violations, lacking int32 }, len(r.Workloads))
	for _, v := range r.verdict.Violations {
		if seriesOf(v) == chart.Replicas {
			harm[v.Workload].violations++
		}
	}
	for i, w := range r.Workloads {
		if w.Autoscaled {
			autoscaled = append(autoscaled, i)
			for _, d := range w.Demand {
				harm[i].lacking = max(harm[i].lacking, d.Needed-d.Replicas)
			}
		}
	}
	slices.SortStableFunc(autoscaled, func(a, b int) int {
		return cmp.Or(cmp.Compare(harm[b].violations, harm[a].violations),
			cmp.Compare(harm[b].lacking, harm[a].lacking))
	})
	return autoscaled
}

// loadPanels returns the replicas and the load of the worst autoscaled workloads.
func (r *run) loadPanels() []chart.Panel {
	var panels []chart.Panel
	autoscaled := r.autoscaled()
	for rank, i := range autoscaled[:min(len(autoscaled), mostWorkloads)] {
		w := r.Workloads[i]
		replicas := r.replicaPanel(i, false)
		replicas.Title, replicas.Subject = "Replicas of "+w.Name, fmt.Sprint("workload ", i)
		if len(autoscaled) > mostWorkloads {
			replicas.Title += fmt.Sprintf(" (%d of %d)", rank+1, len(autoscaled))
		}
		load := chart.Panel{Title: "Requests to " + w.Name, Subject: replicas.Subject, Shade: replicas.Shade}
		load.Series = []chart.Series{chart.Load}
		for _, d := range w.Demand {
			load.Add(seconds(d.At), d.Load)
		}
		panels = append(panels, replicas, load)
	}
	return panels
}

// replicaPanel returns a workload's replicas, and for a tile its pending pods too.
func (r *run) replicaPanel(workload int, tile bool) chart.Panel {
	p := chart.Panel{Shade: r.shade(history.NoPool)}
	p.Marks = r.marks(func(v check.Violation) bool { return seriesOf(v) == chart.Replicas && v.Workload == workload })
	p.Series = []chart.Series{chart.Replicas, chart.Needed, chart.Pending}[:2+count(tile)]
	for _, d := range r.Workloads[workload].Demand {
		p.Add(seconds(d.At), []int32{d.Replicas, d.Needed, d.Pending}[:len(p.Series)]...)
	}
	return p
}

// seriesOf returns the curve on which a violation shows best.
func seriesOf(v check.Violation) chart.Series {
	switch v.Invariant {
	case scenarios.SizeNotBelowMin, scenarios.SizeTracksCapacity, scenarios.ScaleUpNeverShrinks:
		return chart.Believed
	case scenarios.CapacityWithinBounds:
		return chart.Capacity
	case scenarios.PodsGetNodes:
		return chart.Pending
	case scenarios.ReplicasTrackLoad:
		return chart.Replicas
	default:
		return chart.Ready
	}
}

func (r *run) marks(belongs func(check.Violation) bool) []chart.Mark {
	var marks []chart.Mark
	for _, v := range r.verdict.Violations {
		if belongs(v) {
			marks = append(marks, chart.Mark{At: seconds(v.At), On: seriesOf(v), Text: r.label(v), Dip: r.dip(v)})
		}
	}
	return marks
}

// dip returns the capacity that a scale-up sent, if a higher one followed within the second.
func (r *run) dip(v check.Violation) *int {
	if v.Invariant != scenarios.ScaleUpNeverShrinks {
		return nil
	}
	sent, samples := r.Calls[v.Row.Index].Capacity, r.Pools[v.Pool].Samples
	after := sort.Search(len(samples), func(i int) bool { return samples[i].At > v.At })
	if int(samples[after-1].Capacity) <= sent {
		return nil
	}
	return &sent
}
