package scaleup

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchEstimateFull = history.NewBranch("scale-up: an estimate reaches its limit with pods left over")
	branchMixedPods    = history.NewBranch("scale-up: an estimate packs pods of several workloads")
)

// estimate follows BinpackingNodeEstimator.Estimate: first fit on at most limit
// new nodes, largest pods first.
func (o *Orchestrator) estimate(option *option, limit int) {
	g := option.group
	size := func(p kubeapi.Pods) release.Decimal {
		return share(o.Shapes.Workloads[p.Workload].Request, g.template.Allocatable)
	}
	slices.SortStableFunc(option.pods, func(a, b kubeapi.Pods) int { return cmp.Compare(size(b), size(a)) })
	if len(option.pods) > 1 {
		o.History.Reach(branchMixedPods)
	}
	o.bins = o.bins[:0]
	for i := range option.pods {
		p := &option.pods[i]
		w := &o.Shapes.Workloads[p.Workload]
		if w.SpreadZones { // all the new nodes are taken to be in one zone
			p.Count = min(p.Count, o.Snapshot.Spread(p.Workload).Room(g.template.Zone))
		}
		left := p.Count - o.bins.pack(w, *p)
		each := w.Fit(g.template.Free, kubeapi.AnyNumber)
		if more := min(int((left+each-1)/each), limit-option.nodes); more > 0 {
			option.nodes += more
			o.bins = append(o.bins, bin{free: g.template.Free, nodes: int32(more)})
			left -= o.bins.pack(w, kubeapi.Pods{Workload: p.Workload, Count: left})
		}
		p.Count -= left
		if left > 0 {
			o.History.Reach(branchEstimateFull)
		}
		if left > 0 && !o.Settings.EstimateFillsUp {
			option.pods = option.pods[:i+1]
			break
		}
	}
}

// bins are nodes that do not exist yet. Like ones are kept together, so that
// packing a thousand costs no more than packing one.
type bins []bin

type bin struct {
	free  kubeapi.Resources
	nodes int32
	// alone is the OnePerNode workloads that have a pod on each of them.
	alone []int32
}

// fit returns how many of n pods each of the nodes takes.
func (b *bin) fit(w *kubeapi.Workload, workload, n int32) int32 {
	if w.OnePerNode && slices.Contains(b.alone, workload) {
		return 0
	}
	return w.Fit(b.free, n)
}

// room returns how many of the pods pack would place.
func (b bins) room(w *kubeapi.Workload, pods kubeapi.Pods) int32 {
	room := int64(0)
	for i := 0; i < len(b) && room < int64(pods.Count); i++ {
		room += int64(b[i].nodes) * int64(b[i].fit(w, pods.Workload, pods.Count))
	}
	return int32(min(room, int64(pods.Count)))
}

// pack puts pods on the first nodes that they fit on, and returns how many it placed.
func (b *bins) pack(w *kubeapi.Workload, pods kubeapi.Pods) int32 {
	left := pods.Count
	for i := 0; i < len(*b) && left > 0; i++ {
		like := &(*b)[i]
		each := like.fit(w, pods.Workload, left)
		if each == 0 {
			continue
		}
		filled := min(like.nodes, left/each)
		rest := bin{like.free, like.nodes - filled, like.alone}
		like.free, like.nodes = like.free.Minus(each, w.Request), filled
		if w.OnePerNode {
			like.alone = append(slices.Clip(like.alone), pods.Workload)
		}
		if rest.nodes > 0 {
			*b = slices.Insert(*b, i+1, rest)
		}
		left -= filled * each
	}
	return pods.Count - left
}

// share returns the part's fraction of the whole's CPU plus that of its memory.
func share(part, whole kubeapi.Resources) release.Decimal {
	return fraction(part.CPU, whole.CPU) + fraction(part.Memory, whole.Memory)
}

// fraction returns part/whole, rounded down, for a part that is not negative.
func fraction(part, whole int64) release.Decimal {
	if whole == 0 {
		return 0
	}
	hi, lo := bits.Mul64(uint64(part), uint64(release.One))
	quotient, _ := bits.Div64(hi, lo, uint64(whole))
	return release.Decimal(quotient)
}
