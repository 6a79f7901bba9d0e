package scaleup

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchRandomChoice = history.NewBranch("scale-up: the expander chooses at random")
	branchScored       = history.NewBranch("scale-up: an expander scores the options")
)

// bestOption follows upstream's expander chain: each keeps the options that it
// scores highest, and chance settles the rest.
func (o *Orchestrator) bestOption(options []option) *option {
	for _, expander := range o.Flags.Expanders {
		if len(options) == 1 || expander == release.Random {
			break
		}
		o.History.Reach(branchScored)
		best := o.score(expander, &options[0])
		for i := range options {
			best = max(best, o.score(expander, &options[i]))
		}
		options = slices.DeleteFunc(options, func(option option) bool { return o.score(expander, &option) < best })
	}
	if len(options) == 1 {
		return &options[0]
	}
	o.History.Reach(branchRandomChoice)
	return &options[o.random.Int64N(int64(len(options)))]
}

func (o *Orchestrator) score(expander release.Expander, option *option) int64 {
	switch expander {
	case release.MostPods:
		return int64(kubeapi.CountPods(option.pods))
	case release.LeastNodes:
		return -int64(option.nodes)
	case release.Priority:
		return int64(option.group.priority)
	default: // the least waste is the greatest use
		var used kubeapi.Resources
		for _, p := range option.pods {
			used = used.Plus(p.Count, o.Shapes.Workloads[p.Workload].Request)
		}
		return int64(share(used, option.group.template.Capacity)) / int64(option.nodes)
	}
}
