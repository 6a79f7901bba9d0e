package autoscaler

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/history"
	"github.com/azscalesim/azscalesim/internal/kubeapi"
	"github.com/azscalesim/azscalesim/internal/release"
)

var branchBalanced = history.NewBranch("scale-up: similar groups are balanced")

// option is a way to help pending pods: more nodes in one group.
type option struct {
	group   *group
	similar []*group
	nodes   int
	pods    []kubeapi.Pods // those that fit on the new nodes
}

func (o *option) podCount() int {
	n := 0
	for _, p := range o.pods {
		n += int(p.Count)
	}
	return n
}

// options follows filterValidScaleUpNodeGroups and ComputeExpansionOption.
func (l *loop) options(pods []kubeapi.Pods, room clusterRoom, now time.Duration) []option {
	valid := l.scratch.groups[:0]
	for i := range l.groups {
		if g := &l.groups[i]; l.canGrow(g, pods, room, now) {
			valid = append(valid, g)
		}
	}
	l.scratch.groups = valid
	var options []option
	for _, g := range valid {
		o := option{group: g, similar: l.similarGroups(g, valid, pods)}
		limit := cmp.Or(l.flags.MaxNodesPerScaleUp, noLimit)
		if !l.Settings.EstimateIgnoresLimits {
			headroom := g.headroom()
			for _, other := range o.similar {
				headroom = min(headroom+other.headroom(), limit)
			}
			limit = min(limit, headroom, room.nodes)
		}
		l.estimate(&o, pods, limit)
		if o.nodes > 0 {
			options = append(options, o)
		}
	}
	return options
}

// canGrow reports whether the group may scale up and would help one of the pods.
func (l *loop) canGrow(g *group, pods []kubeapi.Pods, room clusterRoom, now time.Duration) bool {
	helps := slices.ContainsFunc(pods, func(p kubeapi.Pods) bool { return l.fits(p, g) })
	refuse := func(kind history.SpanKind) bool {
		if helps {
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
		return false
	case size >= g.Max:
		return refuse(history.BelievedAtMax)
	case room.nodesOf(g) == 0:
		return refuse(history.ClusterAtLimit)
	}
	return helps
}

func (l *loop) fits(pods kubeapi.Pods, g *group) bool {
	w := &l.Shapes.Workloads[pods.Workload]
	return w.Allows(g.index) && g.template().Holds(w.Request) > 0
}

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
func (l *loop) similarGroups(g *group, valid []*group, pods []kubeapi.Pods) []*group {
	if !l.flags.BalanceSimilar {
		return nil
	}
	near := func(a, b, perMille int64) bool { return (max(a, b)-min(a, b))*1000 <= max(a, b)*perMille }
	var similar []*group
	for _, other := range valid {
		alike := other != g && other.Spot == g.Spot &&
			other.size.CPU == g.size.CPU && other.size.Pods == g.size.Pods &&
			near(other.size.Memory, g.size.Memory, 15) && near(other.template().CPU, g.template().CPU, 50)
		if alike && !slices.ContainsFunc(pods, func(p kubeapi.Pods) bool { return l.fits(p, g) && !l.fits(p, other) }) {
			l.History.Reach(branchBalanced)
			similar = append(similar, other)
		}
	}
	return similar
}

// estimate follows BinpackingNodeEstimator.Estimate: first fit on at most limit
// new nodes, largest pods first.
func (l *loop) estimate(o *option, pods []kubeapi.Pods, limit int) {
	g := o.group
	for _, p := range pods {
		if l.fits(p, g) {
			o.pods = append(o.pods, p)
		}
	}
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
