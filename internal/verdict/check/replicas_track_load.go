package check

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// replicasTrackLoad breaks when a pod autoscaler leaves the replicas where the
// load does not want them. Each step towards the load starts the time anew, since
// an average always trails a ramp. One idle replica is no fault: going to zero has
// a long delay of its own.
type replicasTrackLoad struct{}

// replicaPatience is two stable windows of Knative's autoscaler.
const replicaPatience = 2 * time.Minute

// wanted returns the way in which the replicas should move: 1, -1 or 0.
func wanted(d history.Demand) int32 {
	switch {
	case d.Replicas < d.Needed:
		return 1
	case d.Replicas > max(d.Needed, 1):
		return -1
	}
	return 0
}

func (replicasTrackLoad) find(j *judge) {
	within := j.within(replicaPatience)
	for w := range j.h.Workloads {
		if !j.h.Workloads[w].Autoscaled {
			continue
		}
		for demand := j.h.Workloads[w].Demand; len(demand) > 0; {
			way, n := wanted(demand[0]), 1
			for n < len(demand) && wanted(demand[n]) == way && (demand[n].Replicas-demand[n-1].Replicas)*way <= 0 {
				n++
			}
			stuck := period.Of(demand[0].At, j.h.End)
			if demand = demand[n:]; len(demand) > 0 {
				stuck.Until = demand[0].At
			}
			if way != 0 && stuck.Length() > within {
				j.report(Violation{
					Pool: history.NoPool, At: stuck.From + within, Since: stuck.From, Within: within, Workload: w,
				})
			}
		}
	}
}

func (replicasTrackLoad) words(h *history.History, v Violation) (message, label string) {
	w := &h.Workloads[v.Workload]
	d := w.Demand[sort.Search(len(w.Demand), func(i int) bool { return w.Demand[i].At > v.At })-1]
	replicas := prose.Count(int(d.Replicas), "replica")
	return fmt.Sprintf("%s had not followed its load for %s: %s, where a load of %d needs %d",
			w.Name, prose.Clock(v.Within), replicas, d.Load, d.Needed),
		fmt.Sprintf("%s, needs %d", replicas, d.Needed)
}

func (r replicasTrackLoad) gather(c *explain.Chain, h *history.History, v Violation) {
	for i, in := range slices.Backward(h.Inputs) {
		if in.Kind == history.Load && in.Workload == v.Workload && in.At <= v.At {
			c.Add(history.Inputs.Row(i))
			if in.At < v.Since+time.Second {
				break
			}
		}
	}
	c.Add(r.outages(h, v)...)
}

func (r replicasTrackLoad) cause(h *history.History, v Violation) explain.Cause {
	if len(r.outages(h, v)) > 0 {
		return explain.Outage
	}
	return explain.SlowPodAutoscaler
}

func (replicasTrackLoad) outages(h *history.History, v Violation) []history.Ref {
	return period.Of(v.Since, v.At).Spans(h, explain.OfOtherClient)
}
