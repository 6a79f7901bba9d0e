package autoscaler

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var branchRandomChoice = history.NewBranch("scale-up: the expander chooses at random")

// expand follows upstream's expander chain: each keeps the options that it
// likes best, and chance settles the rest.
func (l *loop) expand(options []option) *option {
	for _, expander := range l.flags.Expanders {
		if len(options) == 1 || expander == release.Random {
			break
		}
		best := l.merit(expander, &options[0])
		for i := range options {
			best = max(best, l.merit(expander, &options[i]))
		}
		options = slices.DeleteFunc(options, func(o option) bool { return l.merit(expander, &o) < best })
	}
	if len(options) == 1 {
		return &options[0]
	}
	l.History.Reach(branchRandomChoice)
	return &options[l.pod.choice.Int64N(int64(len(options)))]
}

// merit is higher for an option that the expander likes better.
func (l *loop) merit(expander release.Expander, o *option) int64 {
	switch expander {
	case release.MostPods:
		return int64(o.podCount())
	case release.LeastNodes:
		return -int64(o.nodes)
	case release.Priority:
		return int64(l.Scenario.Pools[o.group.index].ExpanderPriority)
	default: // the least waste is the greatest use
		var used kubeapi.Resources
		for _, p := range o.pods {
			used = used.Plus(p.Count, l.Shapes.Workloads[p.Workload].Request)
		}
		return int64(share(used, o.group.size)) / int64(o.nodes)
	}
}
