package history

import "slices"

// What a run keeps in memory for each thing, in bytes, with what the models and the
// verdict keep for it. These are fixed estimates, so that a limit on their sum refuses
// the same runs on every machine.
const (
	rowBytes      = 80
	sampleBytes   = 40
	callBytes     = 400 // on top of its row: Azure keeps the operation
	idBytes       = 16
	mishapIDBytes = 100 // both the models and the verdict index them
	vmBytes       = 300 // until the VM is gone
	processBytes  = 16 << 10

	// tracedBytes is what a row or a sample takes once a trace has put it into words.
	tracedBytes = 640
)

// memory is the estimate of what a run keeps, and its limit.
type memory struct {
	used, limit int64
	exceeded    bool
}

// LimitMemory halts the engine once the run keeps more than so many bytes. The run starts with so many VMs.
func (h *History) LimitMemory(bytes int64, vms int) {
	h.memory.limit = bytes
	h.keepVMs(vms)
}

// OutOfMemory reports whether the limit has cut the run short.
func (h *History) OutOfMemory() bool { return h.memory.exceeded }

// Keep counts bytes that stay in memory until the run ends.
func (h *History) Keep(bytes int) {
	m := &h.memory
	m.used += int64(bytes)
	if m.limit > 0 && m.used+int64(h.engine.Processes())*processBytes > m.limit {
		m.exceeded = true
		h.engine.Halt()
	}
}

// keepLine counts something that has a line in a trace.
func (h *History) keepLine(bytes int) {
	if h.Tracing {
		bytes = tracedBytes
	}
	h.Keep(bytes)
}

// keepVMs counts VMs that come, or if n is negative, that go.
func (h *History) keepVMs(n int) { h.Keep(n * vmBytes) }

// Lengths are those of the tables that grow most in a run.
type Lengths struct{ decisions, calls, sizes, samples int }

// Lengths returns those of the history.
func (h *History) Lengths() Lengths {
	return Lengths{len(h.Decisions), len(h.Calls), len(h.Sizes), len(h.Pools[0].Samples)}
}

// Reserve makes room for a run like an earlier one, which spares copying the tables as they grow.
func (h *History) Reserve(l Lengths) {
	const most = 128 // a larger run hardly notices
	room := func(n int) int { return min(n+n/8, most) }
	h.Decisions, h.Calls = slices.Grow(h.Decisions, room(l.decisions)), slices.Grow(h.Calls, room(l.calls))
	h.Sizes, h.Pools[0].Samples = slices.Grow(h.Sizes, room(l.sizes)), slices.Grow(h.Pools[0].Samples, room(l.samples))
}
