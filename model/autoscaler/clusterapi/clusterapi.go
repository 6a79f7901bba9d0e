// Package clusterapi models the Cluster API provider of cluster-autoscaler
// 1.19.1. It never calls Azure: it changes the replicas of MachineDeployments,
// and finds a node's Machine by the last segment of its provider ID.
package clusterapi

import (
	"errors"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
)

var (
	branchAlreadyDeleting = history.NewBranch("cluster API: a Machine is already being deleted")

	errExistingNodes = errors.New("the replicas would fall below the number of Machines")
)

type provider []group

// Start builds the provider, on a deployment for each pool.
func Start(env cloudprovider.Env, deployments []kubeapi.MachineDeployment) cloudprovider.Provider {
	p := make(provider, len(env.Pools))
	for i := range p {
		p[i] = group{env: &env, Pool: env.Pools[i], deployment: deployments[i]}
	}
	return p
}

// Refresh has nothing to do: Machines and groups come from informers.
func (provider) Refresh() error { return nil }

func (p provider) Group(i int) cloudprovider.Group { return &p[i] }

type group struct {
	cloudprovider.Pool
	env        *cloudprovider.Env
	deployment kubeapi.MachineDeployment
}

// Exists follows newNodeGroupFromScalableResource.
func (g *group) Exists() bool {
	return g.Max > g.Min && (g.deployment.Replicas() > 0 || g.HasTemplate())
}

func (g *group) HasTemplate() bool {
	return g.deployment.HasCapacityAnnotations() && g.env.Settings.ReadsCapacityAnnotations
}

func (g *group) TargetSize() (int, error) {
	if !g.Exists() {
		return 0, nil
	}
	return g.deployment.Replicas(), nil
}

// setSize follows unstructuredScalableResource.SetSize.
func (g *group) setSize(replicas int, cause history.Ref) error {
	switch {
	case replicas < g.Min:
		return cloudprovider.ErrMinSize
	case replicas > g.Max:
		return cloudprovider.ErrMaxSize
	}
	g.deployment.SetReplicas(replicas, cause)
	return nil
}

func (g *group) IncreaseSize(delta int, cause history.Ref) error {
	if delta <= 0 {
		return cloudprovider.ErrBadDelta
	}
	return g.setSize(g.deployment.Replicas()+delta, cause)
}

func (g *group) DecreaseTargetSize(delta int, cause history.Ref) error {
	replicas := g.deployment.Replicas() + delta
	if instances, _ := g.Nodes(); replicas < len(instances) {
		return errExistingNodes
	}
	return g.setSize(replicas, cause)
}

// Nodes leaves out a Machine that has neither an ID nor a failure, and reports no state.
func (g *group) Nodes() ([]cloudprovider.Instance, error) {
	if !g.Exists() {
		return nil, nil
	}
	machines, _ := g.deployment.Machines()
	instances := make([]cloudprovider.Instance, 0, len(machines))
	for _, m := range machines {
		if m.ProviderID != "" || m.Failed {
			instances = append(instances, cloudprovider.Instance{ID: m.VM})
		}
	}
	return instances, nil
}

// DeleteNodes reports success for a Machine that is already being deleted.
func (g *group) DeleteNodes(d cloudprovider.Deletion) error {
	if d.Force {
		return cloudprovider.ErrNotImplemented
	}
	if g.deployment.Replicas()-len(d.IDs) < g.Min {
		return cloudprovider.ErrMinSize
	}
	for _, id := range d.IDs {
		switch m, found := g.deployment.Machine(id); {
		case !found:
			return cloudprovider.ErrUnknownInstance
		case m.Deleting:
			g.env.History.Reach(branchAlreadyDeleting)
		default:
			if err := g.setSize(g.deployment.Replicas()-1, d.Cause); err != nil {
				return err
			}
			g.deployment.MarkForDeletion(id) // upstream does this first, and undoes it on an error
		}
	}
	return nil
}

// ProviderID also answers for a Machine that is gone, since a cached list can still hold it.
func (g *group) ProviderID(id int32) string {
	if m, found := g.deployment.Machine(id); found {
		return m.ProviderID
	}
	return g.deployment.ProviderID(id)
}

func (g *group) Owns(id int32) bool {
	if !g.Exists() {
		return false
	}
	_, found := g.deployment.Machine(id)
	return found
}

func (g *group) OwnsNode(providerID string) bool          { return g.Owns(kubeapi.VMOf(providerID)) }
func (g *group) HasInstance(int32) cloudprovider.Presence { return cloudprovider.MaybePresent }

func (g *group) RevisionOf(int32) uint64 { return g.Revision() }

func (g *group) Revision() uint64 {
	if !g.Exists() {
		return 0
	}
	_, revision := g.deployment.Machines()
	return revision
}
