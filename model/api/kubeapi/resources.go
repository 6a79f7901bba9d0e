package kubeapi

import (
	"math/bits"
)

// Resources is a vector of CPU in thousandths of a core, memory in bytes, pod slots
// and GPUs. It is a struct of four, and no array, so that it stays in registers.
type Resources struct{ CPU, Memory, Pods, GPUs int64 }

// Plus returns r with n times other added.
func (r Resources) Plus(n int32, other Resources) Resources {
	k := int64(n)
	return Resources{r.CPU + k*other.CPU, r.Memory + k*other.Memory, r.Pods + k*other.Pods, r.GPUs + k*other.GPUs}
}

// Minus returns r with n times other taken off.
func (r Resources) Minus(n int32, other Resources) Resources { return r.Plus(-n, other) }

// Min returns the lesser of each resource.
func (r Resources) Min(other Resources) Resources {
	return Resources{
		min(r.CPU, other.CPU), min(r.Memory, other.Memory), min(r.Pods, other.Pods), min(r.GPUs, other.GPUs),
	}
}

// Max returns the greater of each resource.
func (r Resources) Max(other Resources) Resources {
	return Resources{
		max(r.CPU, other.CPU), max(r.Memory, other.Memory), max(r.Pods, other.Pods), max(r.GPUs, other.GPUs),
	}
}

// Covers reports whether r has at least as much of each resource as other.
func (r Resources) Covers(other Resources) bool {
	return r.CPU >= other.CPU && r.Memory >= other.Memory && r.Pods >= other.Pods && r.GPUs >= other.GPUs
}

// AnyNumber asks [Workload.Fit] for all that fit.
const AnyNumber = 1<<31 - 1

// Fit returns how many of n pods of the workload fit in what a node has free. It stands for the
// scheduler's filters, in the scheduler and in each of the autoscaler's simulations, once
// [Workload.Refuses] has passed the node. A node that has a pod of a OnePerNode workload takes no other.
func (w *Workload) Fit(free Resources, n int32) int32 {
	if w.OnePerNode {
		n = min(n, 1)
	}
	fit := atMost(int64(n), w.Request.Pods, free.Pods)
	fit = atMost(fit, w.Request.CPU, free.CPU)
	fit = atMost(fit, w.Request.Memory, free.Memory)
	return int32(atMost(fit, w.Request.GPUs, free.GPUs))
}

// atMost returns how many of n requests free has room for. Mostly it need not divide.
func atMost(n, request, free int64) int64 {
	if free < request {
		return 0
	}
	if high, low := bits.Mul64(uint64(n), uint64(request)); high == 0 && low <= uint64(free) {
		return n
	}
	return free / request
}
