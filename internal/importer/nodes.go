package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/azscalesim/azscalesim/internal/importer/listing"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/secret"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

// canShow reports whether a name, a label or a taint holds no ID or secret.
func (im *Importer) canShow(text string) bool {
	return im.scrub(text) == text && secret.Hide(text) == text
}

// describeNodes fills in what a pool's nodes are like.
func (im *Importer) describeNodes(s *scenarios.Scenario, p *pool, out *scenarios.Pool) {
	const mostPods = 2000
	path := "pools." + p.Name + "."
	if p.MaxPods != nil && *p.MaxPods > 0 {
		out.MaxPods = min(*p.MaxPods, mostPods)
	}
	size, isKnown := vmsize.Lookup(p.VMSize)
	switch nodes := p.Nodes; {
	case nodes != nil && nodes.CPU > 0 && nodes.Memory >= 1<<20:
		out.CPU, out.Memory, out.GPUs = nodes.CPU, nodes.Memory, nodes.GPUs
		if isKnown && int64(nodes.CPU) <= size.CPUs*1000 {
			out.VMSize = p.VMSize
		}
	case isKnown:
		out.VMSize = p.VMSize
		out.CPU, out.Memory, out.GPUs = s.Allocatable(out)
	case p.VMSize != "":
		im.caveat("pool %s has the VM size %s, which is not known; give its cpu and memory with --set", p.Name,
			p.VMSize)
		fallthrough
	default:
		im.notes[path+"cpu"] = "Guess: no file gives a known VM size."
	}
	if (p.Parks || p.Parked > 0 && !p.Spot) && s.Autoscaler.Managed {
		out.ScaleDownMode, out.DeallocatedVMs = scenarios.ScaleDownDeallocate, p.Parked
	} else if p.Parks {
		im.caveat("pool %s has the scale-down mode Deallocate, which only AKS's own autoscaler has; "+
			"the scenario deletes its VMs", p.Name)
	}
	isHidden := func(key, value string) bool { return !im.canShow(key + "=" + value) }
	out.Labels, out.Tags = listing.OwnLabels(p.Labels), overlaid(p.Tags, nil)
	maps.DeleteFunc(out.Labels, isHidden)
	maps.DeleteFunc(out.Tags, isHidden)
	for i, t := range p.Taints {
		if !im.canShow(t.Key) {
			t.Key = fmt.Sprintf("taint-%d", i+1)
		}
		if isHidden(t.Key, t.Value) {
			t.Value = ""
		}
		out.Taints = append(out.Taints, t)
	}
	// AKS tells its own autoscaler what the nodes of an empty pool will have.
	if !s.Autoscaler.Managed && len(out.Tags) == 0 && out.Min == 0 && len(out.Labels)+len(out.Taints) > 0 {
		im.caveat("pool %s can be empty, and no file has its scale set's tags; az vmss list -o json gives them", p.Name)
	}
}

// listedWorkloads adds the pods of a listing.
func (im *Importer) listedWorkloads(s *scenarios.Scenario, pools []*pool) {
	targets := make([]listing.Target, len(pools))
	for i, p := range pools {
		targets[i] = listing.Target{Pool: &s.Pools[i], Label: p.Name, AllLabels: p.Labels, Nodes: p.Nodes}
		if short := shortName(p.Name); short != "" {
			targets[i].Label = short
		}
	}
	var leftOut []string
	s.Workloads, leftOut = im.setup.Listing.Workloads(targets, im.canShow)
	for _, text := range leftOut {
		im.caveat("%s", text)
	}
	im.stated["workloads"] = slices.ContainsFunc(s.Workloads, func(w scenarios.Workload) bool {
		return w.Kind != scenarios.DaemonSet
	})
	if d, isSaid := im.setup.Listing.TolerationTime(); isSaid {
		s.Kubernetes.TolerationTime = d
	}
	if !im.hasLog && slices.ContainsFunc(pools, func(p *pool) bool { return p.Nodes != nil && p.Max == nil }) {
		im.say("A listing lacks the pools' min and max, and the empty pools. " +
			"Add the output of az aks show, or the status ConfigMap.")
	}
	if len(s.Workloads) > 0 {
		im.notes["workloads"] = "From the files. The run places the pods anew, each on the first node with room."
	}
}

// ailments starts the run with what the status or a listing shows to be wrong.
func (im *Importer) ailments(s *scenarios.Scenario, pools []*pool) {
	var outOfQuota []*pool
	for i, p := range pools {
		out := &s.Pools[i]
		if out.FailedVMs = min(p.Unregistered, out.VMs); out.FailedVMs > 0 {
			out.VMs -= out.FailedVMs
			im.notes["pools."+p.Name+".failedVMs"] = "Guess: the status has so many that never registered, " +
				"and does not say why."
		}
		if n := min(p.NotReady, out.VMs); n > 0 {
			s.Events = append(s.Events, scenarios.Event{Do: scenarios.DoNotReady, Pool: p.Name, Count: n})
		}
		switch {
		case p.OutOfQuota:
			outOfQuota = append(outOfQuota, p)
		case p.Code != "" && im.canShow(p.Code) && !slices.Contains([]string{"timeout", "cloudProviderError"}, p.Code):
			fault := scenarios.NewFault(scenarios.SetCapacity, scenarios.Fail)
			fault.Pool, fault.Code = p.Name, p.Code
			s.Faults = append(s.Faults, fault)
			im.notes["faults"] = "Guess: the error behind the status's backoff goes on."
		case p.BackedOff:
			im.caveat("pool %s is backed off, and the status does not say why; the scenario lets it grow", p.Name)
		}
	}
	for _, p := range outOfQuota {
		key, quota, names := "azure.quotaCores", &s.Azure.QuotaCores, []string{}
		if p.Spot {
			key, quota = "azure.spotQuotaCores", &s.Azure.SpotQuotaCores
		}
		*quota = 0
		for _, q := range s.Pools {
			if q.Spot == p.Spot {
				*quota, names = *quota+(q.VMs+q.FailedVMs)*int(q.Cores()), append(names, q.Name)
			}
		}
		*quota = max(*quota, 1)
		im.notes[key] = fmt.Sprintf("Guess: the status says that a quota refuses more, "+
			"so it is taken to be what %s %s now.",
			prose.List(names, 3), prose.Plural(len(names), "uses", "use"))
	}
}
