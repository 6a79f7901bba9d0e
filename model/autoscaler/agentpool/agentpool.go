// Package agentpool models the AKS agent-pool provider of cluster-autoscaler 1.3
// (ContainerServiceAgentPool). The pool's count and its VMs are separate things,
// and every call holds its caller until Azure's operation has ended.
package agentpool

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/sim"
)

const (
	waitLimit = 15 * time.Minute // autorest's PollingDuration
	countLife = 15 * time.Second
)

var (
	branchCountWritten = history.NewBranch("agent pool: a delete writes the count back")

	errExistingNodes = errors.New("the count would fall below the number of VMs")
)

type provider []pool

// Start builds the provider. Its machines' IDs begin with idPrefix.
func Start(env cloudprovider.Env, client azureapi.Client, idPrefix string) cloudprovider.Provider {
	p := make(provider, len(env.Pools))
	for i := range p {
		p[i] = pool{env: &env, client: client, Pool: env.Pools[i], index: i, idPrefix: idPrefix, countAt: -sim.Never}
	}
	return p
}

// Refresh only discovers groups upstream, which has no bearing on sizes.
func (provider) Refresh() error { return nil }

func (p provider) Group(i int) cloudprovider.Group { return &p[i] }

type pool struct {
	cloudprovider.Pool
	env      *cloudprovider.Env
	client   azureapi.Client
	index    int
	idPrefix string

	// vms is the last list. It stands for the map of IDs, which a miss rebuilds.
	vms      []cloudprovider.Instance
	revision uint64

	// These are used only where the release caches the count.
	mutex   sim.Mutex
	count   int
	countAt time.Duration
}

// lock takes the pool's mutex where the release has one, and returns how to release it.
func (p *pool) lock() (unlock func()) {
	if !p.env.Settings.AgentPoolLocksAndCaches {
		return func() {}
	}
	p.mutex.Lock(p.env.Engine)
	return func() { p.mutex.Unlock(p.env.Engine) }
}

func (p *pool) TargetSize() (int, error) {
	defer p.lock()()
	if p.env.Settings.AgentPoolLocksAndCaches && p.env.Engine.Now() < p.countAt+countLife {
		return p.count, nil
	}
	set, err := p.client.GetScaleSet(p.index)
	if err != nil {
		return 0, err
	}
	p.count, p.countAt = set.Capacity, p.env.Engine.Now()
	return p.count, nil
}

// Nodes lists the VMs in any provisioning state, and reports none.
func (p *pool) Nodes() ([]cloudprovider.Instance, error) {
	vms, err := p.client.ListVMs(p.index)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(vms, p.vms, func(vm azureapi.VM, in cloudprovider.Instance) bool { return vm.ID == in.ID }) {
		p.vms = make([]cloudprovider.Instance, len(vms))
		for i, vm := range vms {
			p.vms[i].ID = vm.ID
		}
		p.revision++
	}
	return p.vms, nil
}

// IncreaseSize rolls nothing back if the operation fails.
func (p *pool) IncreaseSize(delta int, cause history.Ref) error {
	if delta <= 0 {
		return cloudprovider.ErrBadDelta
	}
	count, err := p.TargetSize()
	if err != nil {
		return err
	}
	defer p.lock()()
	return p.setSize(count+delta, cause)
}

func (p *pool) DecreaseTargetSize(delta int, cause history.Ref) error {
	count, err := p.TargetSize()
	if err != nil {
		return err
	}
	vms, err := p.Nodes()
	if err != nil {
		return err
	}
	if count+delta < len(vms) {
		return errExistingNodes
	}
	defer p.lock()()
	return p.setSize(count+delta, cause)
}

// setSize follows SetSize, which writes the whole cluster back with a new count.
func (p *pool) setSize(count int, cause history.Ref) error {
	switch {
	case count < p.Min:
		return cloudprovider.ErrMinSize
	case count > p.Max:
		return cloudprovider.ErrMaxSize
	}
	if _, err := p.client.GetScaleSet(p.index); err != nil {
		return err
	}
	if err := p.await(p.client.SetCapacity(p.index, count, 0, cause)); err != nil {
		return err
	}
	p.count, p.countAt = count, p.env.Engine.Now()
	return nil
}

func (p *pool) await(op azureapi.Operation, err error) error {
	if err == nil {
		_, err = p.client.Wait(op, p.env.Engine.Now()+waitLimit)
	}
	return err
}

// DeleteNodes deletes the VMs in turn, with no regard to min, and then lowers
// the count. Without the lock, calls that overlap all start from the same count.
func (p *pool) DeleteNodes(d cloudprovider.Deletion) error {
	if d.Force {
		return cloudprovider.ErrNotImplemented
	}
	defer p.lock()()
	count := p.count
	if !p.env.Settings.AgentPoolLocksAndCaches {
		var err error
		if count, err = p.TargetSize(); err != nil {
			return err
		}
	}
	deleted, err := p.deleteVMs(d)
	if deleted > 0 && (err == nil || p.env.Settings.AgentPoolLocksAndCaches) {
		p.env.History.Reach(branchCountWritten)
		_ = p.setSize(count-deleted, d.Cause) // upstream ignores the error
	}
	return err
}

// deleteVMs takes a VM, its NIC and its disk as one operation.
func (p *pool) deleteVMs(d cloudprovider.Deletion) (deleted int, err error) {
	for i, id := range d.IDs {
		if _, err := p.Nodes(); err != nil {
			return i, err
		}
		if !p.Owns(id) {
			return i, cloudprovider.ErrUnknownInstance
		}
		r := azureapi.Removal{
			Pool: p.index, IDs: []int32{id}, Deadline: p.env.Engine.Now() + azureapi.CallTimeout, Cause: d.Cause,
		}
		if err := p.await(p.client.DeleteInstances(r, false)); err != nil {
			return i, err
		}
	}
	return len(d.IDs), nil
}

func (p *pool) Owns(id int32) bool {
	_, found := slices.BinarySearchFunc(p.vms, id,
		func(in cloudprovider.Instance, id int32) int { return int(in.ID - id) })
	return found
}

// OwnsNode wants the whole ID to match.
func (p *pool) OwnsNode(providerID string) bool {
	id := kubeapi.VMOf(providerID)
	own := p.ProviderID(id)
	if p.env.Settings.IDsIgnoreCase {
		return p.Owns(id) && strings.EqualFold(own, providerID)
	}
	return p.Owns(id) && own == providerID
}

func (p *pool) ProviderID(id int32) string               { return kubeapi.ProviderID(p.idPrefix, p.Name, id) }
func (p *pool) HasInstance(int32) cloudprovider.Presence { return cloudprovider.MaybePresent }
func (p *pool) Revision() uint64                         { return p.revision }
func (p *pool) RevisionOf(int32) uint64                  { return p.revision }
func (p *pool) HasTemplate() bool                        { return false }
func (p *pool) Exists() bool                             { return true }
