package scenarios

import (
	"slices"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

// ignoredKeys has a warning for each key that is set, and that the other settings keep
// from having any effect on a replay, whatever happens in it.
func (s *Scenario) ignoredKeys() []string {
	var warnings []string
	// ignore warns of those of the keys that are set, if the reason holds.
	ignore := func(holds bool, reason string, keys ...setting) {
		for _, k := range keys {
			if holds && k.set {
				warnings = append(warnings, k.path+" is ignored: "+reason)
			}
		}
	}
	anyPool := func(test func(Pool) bool) bool { return slices.ContainsFunc(s.Pools, test) }
	az, usual, provider := &s.Azure, defaultAzure(), s.Autoscaler.Provider
	retryAfters := []setting{
		{"azure.putRetryAfter", az.PutRetryAfter != usual.PutRetryAfter},
		{"azure.pollRetryAfter", az.PollRetryAfter != usual.PollRetryAfter},
	}

	ignore(provider != VMSS, "patches change only the provider vmss",
		setting{"autoscaler.patches", len(s.Autoscaler.Patches) > 0})
	ignore(provider == ClusterAPI, "the provider clusterAPI has no scale sets",
		setting{"azure.listDelay", az.ListDelay > 0},
		setting{"azure.preemption", az.Preemption != PreemptNever},
		setting{"azure.unhealthyFirst", az.UnhealthyFirst},
		setting{"azure.deletesMoveETag", !az.DeletesMoveETag},
		setting{"a pool's scaleInPolicy", anyPool(func(p Pool) bool { return p.ScaleInPolicy != ScaleInDefault })})
	ignore(provider == ClusterAPI, "the provider clusterAPI never calls Azure", append(retryAfters,
		setting{"azure.client", az.Client != usual.Client},
		setting{"azure.callTime", az.CallTime != usual.CallTime})...)
	ignore(provider != VMSS, "only the provider vmss forces a delete",
		setting{"azure.forceDeleteTime", az.ForceDeleteTime != nil})
	ignore(provider != ClusterAPI && az.Client == Instant, "the client instant does not poll", retryAfters...)
	if az.PageSize > 0 {
		warnings = append(warnings, "azure.pageSize matters only to a real client, through simrun serve or simtest")
	}
	ignore(az.Preemption == PreemptNever, "azure.preemption is never",
		setting{"azure.finishPreempted", az.FinishPreempted})
	ignore(!az.Throttling.Enabled, "azure.throttling.enabled is false",
		setting{"each bucket of azure.throttling", az.Throttling != Throttling{}})
	ignore(az.SpotSharesQuota, "azure.spotSharesQuota is true", setting{"azure.spotQuotaCores", az.SpotQuotaCores > 0})
	ignore(!az.SpotSharesQuota && !anyPool(func(p Pool) bool { return !p.Spot }),
		"every pool is Spot, and draws on azure.spotQuotaCores",
		setting{"azure.quotaCores", az.QuotaCores > 0})
	ignore(!anyPool(func(p Pool) bool { return p.Spot }), "no pool has spot: true",
		setting{"azure.spotQuotaCores", az.SpotQuotaCores > 0})
	ignore(!s.Deallocates(), "no pool has scaleDownMode: Deallocate",
		setting{"azure.startTime", az.StartTime != usual.StartTime})
	ignore(true, "AKS removes the parked VMs of a pool whose scaleDownMode is Delete",
		setting{"a pool's deallocatedVMs", anyPool(func(p Pool) bool { return p.DeallocatedVMs > p.Parked() })})

	mesh, usualMesh := &s.Kubernetes.Mesh, defaultKubernetes().Mesh
	ignore(len(mesh.Sidecars) == 0, "there are no sidecars",
		setting{"kubernetes.mesh.injection", mesh.Injection != usualMesh.Injection},
		setting{"kubernetes.mesh.apiAddress", mesh.APIAddress != usualMesh.APIAddress},
		setting{"kubernetes.mesh.apiOutside", mesh.APIOutside != usualMesh.APIOutside})

	ranked := setting{"a pool's expanderPriority", anyPool(func(p Pool) bool { return p.ExpanderPriority != 0 })}
	annotated := setting{"a pool's capacityAnnotations", anyPool(func(p Pool) bool { return p.CapacityAnnotations })}
	if !ranked.set && !annotated.set {
		return warnings
	}
	if r, err := release.Resolve(s.Autoscaler.Release, s.Autoscaler.Flags, nil, nil); err == nil {
		ignore(!slices.Contains(r.Flags.Expanders, release.Priority), "it needs the flag expander=priority", ranked)
		ignore(!r.ReadsCapacityAnnotations, "release "+s.Autoscaler.Release+" does not read them", annotated)
	}
	return warnings
}

// A setting is a key, and whether its value differs from the default.
type setting struct {
	path string
	set  bool
}

// neverCalls says why no replay of the scenario makes such a call, or returns "" if one may.
func (s *Scenario) neverCalls(api API) string {
	isRead := api == ListScaleSets || api == GetScaleSet || api == ListVMs || api == Poll
	switch {
	case isRead && s.Autoscaler.Provider == ClusterAPI:
		return "the provider clusterAPI reads nothing from Azure"
	case (api == Deallocate || api == Start) && !s.Deallocates():
		return "no pool has scaleDownMode: Deallocate"
	case api == Poll && s.Azure.Client == Instant:
		return "the client instant does not poll"
	}
	return ""
}
