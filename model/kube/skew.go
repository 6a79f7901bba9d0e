package kube

import (
	"github.com/azscalesim/azscalesim/model/history"
)

// recordSkew notes the pools in which no new node would take a workload's pending pods, as their spread
// refuses each of its zones. Our model of the autoscaler records that as it finds it. Real code
// cannot, and would be blamed for the wait.
func (c *Cluster) recordSkew(workload int32) {
	w, shape := &c.workloads[workload], &c.shapes.Workloads[workload]
	if !c.hasRealClient || w.spread == nil {
		return
	}
	if w.spread.skewed == nil {
		w.spread.skewed = make([]history.Ref, len(c.pools))
	}
	for _, pool := range shape.Pools {
		refused := w.pending > 0
		for zone := range (c.shapes.Pools[pool].Zones & shape.Zones).All() {
			refused = refused && w.spread.Room(zone) == 0
		}
		switch span := &w.spread.skewed[pool]; {
		case !refused:
			c.history.CloseSpan(span)
		case span.Table == history.None:
			*span = c.history.OpenSpan(history.WrongTemplate, pool, history.Ref{})
			c.history.Spans[span.Index].Template = &history.TemplateMisfit{
				Workload: int(workload), Misfit: history.Misfit{Kind: history.Skewed}, NoZoneHelps: true,
			}
		}
	}
}
