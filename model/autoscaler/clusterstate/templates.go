package clusterstate

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

// This file follows upstream's MixedTemplateNodeInfoProvider.

// stabilizationDelay is how long a node must have been ready to serve as a template.
const stabilizationDelay = time.Minute

// kubeProxy is the pod that the Azure provider's TemplateNodeInfo assumes.
var kubeProxy = kubeapi.Resources{CPU: 100, Pods: 1}

var (
	branchProviderTemplate = history.NewBranch("state: the provider gives the template")
	branchNodeTemplate     = history.NewBranch("state: a node gives the template")
)

// sampleTemplate follows nodeinfosprovider.isNodeGoodTemplateCandidate.
func (r *Registry) sampleTemplate(g *groupState) {
	if g.sampled {
		return
	}
	for _, n := range r.Snapshot.Nodes(g.Index) {
		if n.Owned && r.Usable(n) && r.Clock.After(n.ReadyChanged+stabilizationDelay) {
			g.sampled = true
			return
		}
	}
}

func (g *groupState) providerHasTemplate() bool { return g.Machines == nil || g.Machines.HasTemplate() }

// HasTemplate reports whether the group has one: the provider's own, any ready node, or
// a remembered one.
func (r *Registry) HasTemplate(pool int) bool {
	g := &r.states[pool]
	return g.providerHasTemplate() || g.Ready > 0 || g.sampled && !r.Settings.ForgetsTemplates
}

// Template returns what the autoscaler takes a new node of the group to be.
func (r *Registry) Template(pool int) kubeapi.Host {
	g := &r.states[pool]
	if !g.sampled && g.providerHasTemplate() {
		r.History.Reach(branchProviderTemplate)
		return kubeapi.Host{Pool: pool, Free: g.Allocatable.Minus(1, kubeProxy)}
	}
	r.History.Reach(branchNodeTemplate)
	return kubeapi.Host{Pool: pool, Free: g.Allocatable}
}
