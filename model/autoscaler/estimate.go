package autoscaler

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var branchBalanced = history.NewBranch("scale-up: similar groups are balanced")

// option is a way to help pending pods: more nodes in one group.
type option struct {
	group   *group
	similar []*group
	nodes   int
	pods    []kubeapi.Pods // those that fit on the new nodes
}

const noOption = -1

func (o *option) podCount() int {
	n := 0
	for _, p := range o.pods {
		n += int(p.Count)
	}
	return n
}

// options follows filterValidScaleUpNodeGroups and ComputeExpansionOption.
func (l *loop) options(pods []kubeapi.Pods, room clusterRoom, now time.Duration) []option {
	l.markHelpers(pods)
	var options []option
	for i := range l.groups {
		g := &l.groups[i]
		g.option = noOption
		if l.canGrow(g, room, now) {
			g.option = len(options)
			options = append(options, option{group: g})
		}
	}
	if options == nil {
		return nil
	}
	for _, p := range pods {
		w := &l.Shapes.Workloads[p.Workload]
		for _, pool := range w.Pools {
			if g := &l.groups[pool]; g.option != noOption && g.takes(w) {
				options[g.option].pods = append(options[g.option].pods, p)
			}
		}
	}
	for i := range options {
		o, g := &options[i], options[i].group
		o.similar = l.similarGroups(o, options)
		limit := cmp.Or(l.flags.MaxNodesPerScaleUp, noLimit)
		if !l.Settings.EstimateIgnoresLimits {
			headroom := g.headroom()
			for _, other := range o.similar {
				headroom = min(headroom+other.headroom(), limit)
			}
			limit = min(limit, headroom, room.nodes)
		}
		l.estimate(o, limit)
	}
	return slices.DeleteFunc(options, func(o option) bool { return o.nodes == 0 })
}

// markHelpers finds the groups on whose new nodes one of the pods could run. It
// goes by the pods' own pools, as many pools may each have a workload that waits.
func (l *loop) markHelpers(pods []kubeapi.Pods) {
	for i := range l.groups {
		l.groups[i].helps = false
	}
	unmarked := len(l.groups)
	for i := 0; i < len(pods) && unmarked > 0; i++ {
		w := &l.Shapes.Workloads[pods[i].Workload]
		for _, pool := range w.Pools {
			switch g := &l.groups[pool]; {
			case g.helps:
			case g.takes(w):
				g.helps = true
				unmarked--
			case g.size.Holds(w.Request) > 0:
				l.hold(g.index, history.TemplateTooSmall, history.Ref{})
			}
		}
	}
}

// canGrow reports whether the group may scale up and would help one of the pods.
func (l *loop) canGrow(g *group, room clusterRoom, now time.Duration) bool {
	refuse := func(kind history.SpanKind) bool {
		if g.helps {
			l.hold(g.index, kind, history.Ref{})
		}
		return false
	}
	if !l.healthy(g) {
		l.History.Reach(branchGroupUnhealthy)
		return refuse(history.PoolUnhealthy)
	}
	switch {
	case !g.exists() && g.Max > g.Min:
		return refuse(history.NoGroup)
	case !g.exists() || g.backedOff(now):
		return false
	case !l.hasTemplate(g):
		return refuse(history.NoTemplate)
	}
	switch size, err := g.targetSize(); {
	case err != nil:
		if g.helps {
			l.hold(g.index, history.LoopCutShort, l.History.Last(history.BadReads))
		}
		return false
	case size >= g.Max:
		return refuse(history.BelievedAtMax)
	case room.nodesOf(g) == 0:
		return refuse(history.ClusterAtLimit)
	}
	return g.helps
}

// takes reports whether a new node of the group has room for a pod of the workload.
func (g *group) takes(w *kubeapi.Workload) bool { return g.template().Holds(w.Request) > 0 }

// headroom follows the estimator's sngCapacityThreshold.
func (g *group) headroom() int {
	size, err := g.targetSize()
	if err != nil {
		return 0
	}
	return max(0, g.Max-size)
}

// similarGroups follows ComputeSimilarNodeGroups and IsCloudProviderNodeInfoSimilar.
// Spot nodes carry a label of their own, and so are not like the others.
func (l *loop) similarGroups(o *option, all []option) []*group {
	if !l.flags.BalanceSimilar {
		return nil
	}
	near := func(a, b, perMille int64) bool { return (max(a, b)-min(a, b))*1000 <= max(a, b)*perMille }
	var similar []*group
	for i := range all {
		g, other := o.group, all[i].group
		barred := func(p kubeapi.Pods) bool {
			w := &l.Shapes.Workloads[p.Workload]
			return !w.Allows(other.index) || !other.takes(w)
		}
		alike := other != g && other.Spot == g.Spot &&
			other.size.CPU == g.size.CPU && other.size.Pods == g.size.Pods &&
			near(other.size.Memory, g.size.Memory, 15) && near(other.template().CPU, g.template().CPU, 50)
		if alike && !slices.ContainsFunc(o.pods, barred) {
			l.History.Reach(branchBalanced)
			similar = append(similar, other)
		}
	}
	return similar
}

// estimate follows BinpackingNodeEstimator.Estimate: first fit on at most limit
// new nodes, largest pods first.
func (l *loop) estimate(o *option, limit int) {
	g := o.group
	weight := func(p kubeapi.Pods) release.Decimal { return share(l.Shapes.Workloads[p.Workload].Request, g.size) }
	slices.SortStableFunc(o.pods, func(a, b kubeapi.Pods) int { return cmp.Compare(weight(b), weight(a)) })
	nodes := l.scratch.bins[:0]
	for i := range o.pods {
		p := &o.pods[i]
		request := l.Shapes.Workloads[p.Workload].Request
		left := p.Count - nodes.pack(request, p.Count)
		each := g.template().Holds(request)
		if more := min(int((left+each-1)/each), limit-o.nodes); more > 0 {
			o.nodes += more
			nodes = append(nodes, bin{g.template(), int32(more)})
			left -= nodes.pack(request, left)
		}
		p.Count -= left
		if left > 0 && !l.Settings.EstimateFillsUp {
			o.pods = o.pods[:i+1]
			break
		}
	}
	l.scratch.bins = nodes
}

// share returns the part's fraction of the whole's CPU plus that of its memory.
func share(part, whole kubeapi.Resources) release.Decimal {
	return fraction(part.CPU, whole.CPU) + fraction(part.Memory, whole.Memory)
}

// fraction returns part/whole, rounded down, for a part that is not negative.
func fraction(part, whole int64) release.Decimal {
	hi, lo := bits.Mul64(uint64(part), uint64(release.One))
	quotient, _ := bits.Div64(hi, lo, uint64(whole))
	return release.Decimal(quotient)
}
