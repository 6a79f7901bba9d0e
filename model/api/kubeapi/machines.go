package kubeapi

import "github.com/azscalesim/azscalesim/model/history"

// MachineDeployment is a node group of Cluster API, as a client of its management
// cluster has it. No method waits or fails. A Machine is named by the ID of its VM.
type MachineDeployment interface {
	// Replicas and SetReplicas are its scale subresource.
	Replicas() int
	SetReplicas(replicas int, cause history.Ref)
	// HasCapacityAnnotations reports whether it describes its machines, for a group without nodes.
	HasCapacityAnnotations() bool

	// Machines returns them in order of VM, and a number that changes when they do.
	Machines() ([]Machine, uint64)
	Machine(vm int32) (m Machine, found bool)
	// ProviderID returns the ID that a Machine gets when its VM runs.
	ProviderID(vm int32) string
	// MarkForDeletion makes a Machine the first to go when the replicas fall.
	MarkForDeletion(vm int32)
}

// Machine is a Machine for which Azure has accepted a VM.
type Machine struct {
	VM int32
	// ProviderID is empty until the VM runs, and stays while the Machine is deleted.
	ProviderID string
	Failed     bool
	Deleting   bool
	// Marked says that it has the annotation cluster.x-k8s.io/delete-machine.
	Marked bool
	// Cause is what deleted it, for the record of causes.
	Cause history.Ref
}
