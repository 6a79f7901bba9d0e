package kubeapi

// Resources is CPU in thousandths of a core, memory in bytes, and pod slots.
type Resources struct{ CPU, Memory, Pods int64 }

// Plus returns r with n times other added.
func (r Resources) Plus(n int32, other Resources) Resources {
	k := int64(n)
	return Resources{r.CPU + k*other.CPU, r.Memory + k*other.Memory, r.Pods + k*other.Pods}
}

// Minus returns r with n times other taken off.
func (r Resources) Minus(n int32, other Resources) Resources { return r.Plus(-n, other) }

// Covers reports whether a pod with that request fits in r.
func (r Resources) Covers(request Resources) bool {
	return r.CPU >= request.CPU && r.Memory >= request.Memory && r.Pods >= 1
}

// Holds returns how many pods with that request fit in r.
func (r Resources) Holds(request Resources) int32 {
	if !r.Covers(request) {
		return 0
	}
	n := r.Pods
	if request.CPU > 0 {
		n = min(n, r.CPU/request.CPU)
	}
	if request.Memory > 0 {
		n = min(n, r.Memory/request.Memory)
	}
	return int32(n)
}

// Takes returns how many of n such pods fit in r. Mostly all do, and then it
// spares the divisions of Holds.
func (r Resources) Takes(request Resources, n int32) int32 {
	if k := int64(n); k <= r.Pods && k*request.CPU <= r.CPU && k*request.Memory <= r.Memory {
		return n
	}
	return r.Holds(request)
}
