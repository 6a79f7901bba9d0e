// Package capi models Cluster API's side of a node group: a MachineDeployment
// whose controller makes Machines up to its replicas, and a VM for each. It
// lives in a management cluster, which no fault of a scenario cuts off.
package capi

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// retryPeriod is how often the controller comes back to work that Azure has not done.
const retryPeriod = 30 * time.Second

// Cloud is Azure as the controller uses it.
type Cloud interface {
	PeekVMs(pool int) []azureapi.VM
	CreateVMs(pool, n, replicas int, cause history.Ref) []int32
	DeleteInstances(pool int, ids []int32, force bool, cause history.Ref) (azureapi.Operation, azureapi.Reply)
}

// Deployment is a kubeapi.MachineDeployment with its controller.
type Deployment struct {
	engine   *sim.Engine
	cloud    Cloud
	pool     int
	spec     *scenarios.Pool
	idPrefix string

	replicas int
	cause    history.Ref       // of the last write of replicas
	machines []kubeapi.Machine // in order of VM
	seen     []azureapi.VM
	revision uint64
	// queued and retrying say that a reconcile is due in this instant, and later.
	queued, retrying bool
}

// New returns the deployment behind a pool, with a Machine for each of its VMs.
func New(e *sim.Engine, c Cloud, s *scenarios.Scenario, pool int) *Deployment {
	d := &Deployment{engine: e, cloud: c, pool: pool, spec: &s.Pools[pool], idPrefix: s.Kubernetes.ProviderIDs.Machine}
	for _, vm := range c.PeekVMs(pool) {
		d.machines = append(d.machines, kubeapi.Machine{VM: vm.ID})
	}
	d.replicas = len(d.machines)
	return d
}

// Replicas reads the scale subresource.
func (d *Deployment) Replicas() int { return d.replicas }

// SetReplicas writes the scale subresource, and returns at once.
func (d *Deployment) SetReplicas(replicas int, cause history.Ref) {
	d.replicas, d.cause = replicas, cause
	d.Reconcile()
}

// Machines returns the Machines, and a number that changes when they do.
func (d *Deployment) Machines() ([]kubeapi.Machine, uint64) {
	vms := d.cloud.PeekVMs(d.pool)
	// Azure hands out the same slice for as long as the list is unchanged.
	if unchanged := len(vms) == len(d.seen) && (len(vms) == 0 || &vms[0] == &d.seen[0]); unchanged {
		return d.machines, d.revision
	}
	d.seen = vms
	d.revision++
	kept := d.machines[:0]
	for _, m := range d.machines {
		if vm := d.vm(m.VM); vm != nil {
			if m.ProviderID == "" && vm.Provisioning == azureapi.Succeeded {
				m.ProviderID = d.ProviderID(m.VM)
			}
			failedToCreate := m.ProviderID == "" && vm.Provisioning == azureapi.Failed
			m.Failed = m.Failed || failedToCreate
			kept = append(kept, m)
		}
	}
	d.machines = kept
	return d.machines, d.revision
}

// ProviderID returns the ID that a Machine gets when its VM runs.
func (d *Deployment) ProviderID(vm int32) string {
	return kubeapi.ProviderID(d.idPrefix, d.spec.Name, vm)
}

func (d *Deployment) vm(id int32) *azureapi.VM {
	byID := func(vm azureapi.VM, id int32) int { return cmp.Compare(vm.ID, id) }
	if i, found := slices.BinarySearchFunc(d.seen, id, byID); found {
		return &d.seen[i]
	}
	return nil
}

func (d *Deployment) find(vm int32) (index int, found bool) {
	machines, _ := d.Machines()
	return slices.BinarySearchFunc(machines, vm, func(m kubeapi.Machine, vm int32) int { return cmp.Compare(m.VM, vm) })
}

// Machine returns the Machine of a VM.
func (d *Deployment) Machine(vm int32) (m kubeapi.Machine, found bool) {
	if i, found := d.find(vm); found {
		return d.machines[i], true
	}
	return m, false
}

// MarkForDeletion makes a Machine the first to go when the replicas fall.
func (d *Deployment) MarkForDeletion(vm int32) {
	if i, found := d.find(vm); found {
		d.machines[i].Marked = true
	}
}

// HasCapacityAnnotations reports whether it describes its machines, for a group without nodes.
func (d *Deployment) HasCapacityAnnotations() bool { return d.spec.CapacityAnnotations }

// Reconcile has the controller bring the Machines in line with the replicas,
// later in this instant.
func (d *Deployment) Reconcile() {
	if d.queued {
		return
	}
	d.queued = true
	d.engine.At(d.engine.Now(), tick.Last, func() {
		d.queued = false
		d.reconcile()
	})
}

func (d *Deployment) reconcile() {
	machines, _ := d.Machines()
	surplus := -d.replicas
	for _, m := range machines {
		if !m.Deleting {
			surplus++
		}
	}
	// Marked Machines go first, then the newest.
	for _, marked := range [...]bool{true, false} {
		for i := len(machines) - 1; i >= 0 && surplus > 0; i-- {
			if m := &machines[i]; !m.Deleting && m.Marked == marked {
				m.Deleting, m.Cause = true, d.cause
				surplus--
			}
		}
	}
	unfinished := false
	for _, m := range machines {
		if m.Deleting && d.vm(m.VM).Provisioning != azureapi.Deleting {
			d.cloud.DeleteInstances(d.pool, []int32{m.VM}, false, m.Cause)
		}
		unfinished = unfinished || m.Deleting
	}
	if surplus < 0 {
		created := d.cloud.CreateVMs(d.pool, -surplus, d.replicas, d.cause)
		for _, id := range created {
			d.machines = append(d.machines, kubeapi.Machine{VM: id})
		}
		unfinished = unfinished || len(created) == 0
	}
	if unfinished && !d.retrying {
		d.retrying = true
		d.engine.At(tick.After(d.engine.Now(), retryPeriod), tick.Input, func() {
			d.retrying = false
			d.reconcile()
		})
	}
}
