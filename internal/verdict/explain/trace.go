package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Trace returns every row, note and sample of a history in order, with nothing folded.
func Trace(h *history.History) []Step {
	type line struct {
		Step
		seq int32
	}
	var lines []line
	for _, f := range h.Faults {
		text := fmt.Sprintf("%s applied, and fired %s: %s", FaultName(f.Name), prose.Count(f.Fired, "time"), f.Summary)
		if f.From <= h.End {
			lines = append(lines, line{Step{At: f.From, Until: min(f.Until, h.End), Pool: f.Pool, Text: text}, 0})
		}
	}
	e := New(h)
	for table := history.Inputs; table <= history.Waits; table++ {
		for i := range h.Len(table) {
			r := table.Row(i)
			lines = append(lines, line{e.step([]history.Ref{r}), h.Entry(r).Seq})
		}
	}
	// A note has the Seq of the row before it, and the sort keeps it behind that row.
	for _, n := range h.Notes {
		lines = append(lines, line{Step{At: n.At, Until: n.At, Pool: n.Pool, Text: n.Text}, n.Seq})
	}
	for pool := range h.Pools {
		for _, s := range h.Pools[pool].Samples {
			text := fmt.Sprintf("= believed %d, capacity %d, VMs %d, deleting %d, Ready %d, tainted %d, pending pods %d",
				s.CurSize, s.Capacity, s.VMs, s.Deleting, s.ReadyNodes, s.TaintedNodes, s.PendingPods)
			if h.Pools[pool].Deallocates {
				text += fmt.Sprintf(", parked %d", s.Parked)
			}
			end := tick.End(s.At)
			lines = append(lines, line{Step{At: end, Until: end, Pool: pool, Text: text}, math.MaxInt32})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.seq, b.seq))
	})
	steps := make([]Step, len(lines))
	for i := range lines {
		steps[i] = lines[i].Step
	}
	return steps
}
