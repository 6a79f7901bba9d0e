package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// boughtInVain is VMs that a wrong template got for pods which a real node refuses.
func (a *assessor) boughtInVain() (found []Harm) {
	for i := range a.h.Decisions {
		d, row := &a.h.Decisions[i], history.Decisions.Row(i)
		if d.InVain == nil || a.explain().Created(row) == 0 {
			continue
		}
		reason := a.explain().InVain(row)
		k := slices.IndexFunc(found, func(h Harm) bool {
			return h.reason.Like(reason) && h.Workloads[0] == d.InVain.Workload
		})
		if k < 0 {
			k, found = len(found), append(found, Harm{
				Kind: VMsWasted, Cause: reason.Cause(), Pool: d.Pool, Workloads: []int{d.InVain.Workload}, At: d.At, reason: reason, row: row,
			})
		}
		found[k].Until, found[k].Count = d.At, found[k].Count+a.explain().Created(row)
	}
	for i := range found {
		h := &found[i]
		h.Amount, h.Brief = int64(h.Count), prose.Count(h.Count, "VM")+" bought in vain"
		h.Message = fmt.Sprintf("%s for %s, %s: %s",
			h.Brief, a.h.Workloads[h.Workloads[0]].Name, when(h.At, h.Until), h.reason)
	}
	return found
}

// blockedVMs is underused VMs whose pods had room elsewhere, and that one of those pods kept for longer
// than a removal takes. One that went in the end must have stayed far longer.
func (a *assessor) blockedVMs() (found []Harm) {
	h := a.h
	stays := joinBlocked(h)
	var long []spell
	for i := range stays {
		b := &stays[i]
		p, should := period.Seconds(b.Since, min(b.Until, h.End)), h.Pools[b.Pool].ScaleDown.Wait
		if p.Length() <= should || p.Until < h.End && p.Length() <= idleForLong*should {
			continue
		}
		// Of those that are blocked together, only as many as the pool has above its min could go.
		spare := int(h.StateAt(b.Pool, p.Until).VMs) - h.Pools[b.Pool].Min
		for _, other := range long {
			if other.reasons[0].Pool() == b.Pool && other.From < p.Until && p.Until <= other.Until {
				spare--
			}
		}
		if spare > 0 {
			long = append(long, spell{
				Period: p, count: 1, reasons: []explain.Reason{a.explain().Blocked(b)}, workload: int(b.Workload),
			})
		}
	}
	for _, group := range groupByReason(long) {
		harm, lasted, why := group.harm(IdleVMs, h.End)
		vms := prose.Count(harm.Count, "VM")
		harm.Workloads, harm.Brief = []int{group[0].workload}, fmt.Sprintf("%s stayed underused for %s", vms, lasted)
		harm.Message = fmt.Sprintf("%s of pool %q stayed underused for %s: %s",
			vms, h.Pools[harm.Pool].Name, lasted, why)
		found = append(found, harm)
	}
	return found
}

// joinBlocked joins the rows of a node and a workload that a restart or a failed drain has parted.
func joinBlocked(h *history.History) (joined []history.Blocked) {
	byNode := func(a, b history.Blocked) int {
		return cmp.Or(cmp.Compare(a.Pool, b.Pool), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Workload, b.Workload))
	}
	for _, b := range slices.SortedStableFunc(slices.Values(h.Blocked), byNode) {
		if last := len(joined) - 1; last >= 0 && byNode(joined[last], b) == 0 &&
			b.Since <= joined[last].Until+2*h.ScanInterval {
			joined[last].Until, joined[last].Kind = max(joined[last].Until, b.Until), b.Kind
		} else {
			joined = append(joined, b)
		}
	}
	return joined
}
