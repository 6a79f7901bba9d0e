package check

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
			lines = append(lines, line{Step{f.From, min(f.Until, h.End), f.Pool, text}, 0})
		}
	}
	t := newTeller(h)
	for table, rows := range [...]int{
		history.Inputs: len(h.Inputs), history.Decisions: len(h.Decisions), history.Calls: len(h.Calls),
		history.BadReads: len(h.BadReads), history.Sizes: len(h.Sizes), history.Mishaps: len(h.Mishaps),
		history.Removals: len(h.Removals), history.Backoffs: len(h.Backoffs), history.Exits: len(h.Exits),
		history.Spans: len(h.Spans), history.Waits: len(h.Waits),
	} {
		for i := range rows {
			r := ref(history.Table(table), i)
			lines = append(lines, line{t.step([]history.Ref{r}), h.Entry(r).Seq})
		}
	}
	// A note has the Seq of the row before it, and the sort keeps it behind that row.
	for _, n := range h.Notes {
		lines = append(lines, line{Step{n.At, n.At, n.Pool, n.Text}, n.Seq})
	}
	for pool := range h.Pools {
		for _, s := range h.Pools[pool].Samples {
			text := fmt.Sprintf("= believed %d, capacity %d, VMs %d, deleting %d, Ready %d, tainted %d, pending pods %d",
				s.CurSize, s.Capacity, s.VMs, s.Deleting, s.ReadyNodes, s.TaintedNodes, s.PendingPods)
			lines = append(lines, line{Step{tick.End(s.At), tick.End(s.At), pool, text}, math.MaxInt32})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.seq, b.seq)) })
	steps := make([]Step, len(lines))
	for i := range lines {
		steps[i] = lines[i].Step
	}
	return steps
}
