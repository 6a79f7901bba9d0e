package conform

import (
	"fmt"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/verdict/observed"
)

// series is the course of one number: a point for each change.
type series []point

type point struct {
	at    int
	value int32
}

func seriesOf(samples []observed.Sample, pool string, number func(observed.State) int32) series {
	var s series
	for _, sample := range samples {
		if value := number(sample.State); sample.Pool == pool && (len(s) == 0 || s[len(s)-1].value != value) {
			s = append(s, point{sample.At, value})
		}
	}
	return s
}

// has reports whether the series changes to the point's value within slack of its time.
func (s series) has(p point, slack int) bool {
	return slices.ContainsFunc(s, func(q point) bool { return q.value == p.value && apart(q.at, p.at) <= slack })
}

func (s series) valueAt(at int) int32 {
	value := s[0].value
	for _, p := range s {
		if p.at <= at {
			value = p.value
		}
	}
	return value
}

func (c *loopComparison) compareSamples(pool string) {
	for _, number := range []struct {
		name  string
		slack int
		of    func(observed.State) int32
	}{
		{"capacity", c.slack, func(s observed.State) int32 { return s.Capacity }},
		{"vms", c.slack, func(s observed.State) int32 { return s.VMs }},
		{"readyNodes", c.slack, func(s observed.State) int32 { return s.ReadyNodes }},
		{"pendingPods", c.slack, func(s observed.State) int32 { return s.PendingPods }},
		{"curSize", sizeSlack, func(s observed.State) int32 { return s.CurSize }},
	} {
		want, got := seriesOf(c.want.Samples, pool, number.of), seriesOf(c.got.Samples, pool, number.of)
		if len(want) == 0 || len(got) == 0 {
			c.differ(0, place(pool, 0), "only one of the recording and the model has samples of it")
			return
		}
		c.compareSeries(fmt.Sprintf("pool %q", pool), number.name, number.slack, want, got)
	}
}

// comparePending holds each workload's pending pods, if the recording has them.
func (c *loopComparison) comparePending() {
	if c.want.Pending == nil {
		return
	}
	byWorkload := func(all []observed.Pending) map[string]series {
		m := map[string]series{}
		for _, p := range all {
			m[p.Workload] = append(m[p.Workload], point{p.At, p.Pods})
		}
		return m
	}
	want, got := byWorkload(c.want.Pending), byWorkload(c.got.Pending)
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if of := fmt.Sprintf("workload %q", name); want[name] == nil || got[name] == nil {
			c.differ(0, of, "only one of the recording and the model has its pending pods")
		} else {
			c.compareSeries(of, "pending", c.slack, want[name], got[name])
		}
	}
}

// compareSeries wants each change of either series to be in the other too, and
// the two to agree on their last and their extreme values.
func (c *loopComparison) compareSeries(of, name string, slack int, want, got series) {
	place := func(at int) string { return fmt.Sprintf("%s at %ds", of, at) }
	if i := slices.IndexFunc(want, func(p point) bool { return !got.has(p, slack) }); i >= 0 {
		p := want[i]
		c.differ(p.at, place(p.at), "%s becomes %d in the recording; the model has %d, and no such change within %ds",
			name, p.value, got.valueAt(p.at), slack)
	}
	if i := slices.IndexFunc(got, func(p point) bool { return !want.has(p, slack) }); i >= 0 {
		p := got[i]
		c.differ(p.at, place(p.at), "%s becomes %d in the model; the recording has %d, and no such change within %ds",
			name, p.value, want.valueAt(p.at), slack)
	}
	// With every change on both sides, the lowest and highest values are the same too.
	if w, g := want[len(want)-1], got[len(got)-1]; w.value != g.value {
		c.differ(max(w.at, g.at), place(c.end()), "%s ends at %d in the recording, at %d in the model",
			name, w.value, g.value)
	}
}
