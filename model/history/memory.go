package history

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

// Reuse gives a new history the memory of the tables of an old one, which nobody may read any more.
func (h *History) Reuse(old *History) {
	h.Inputs, h.Decisions, h.Calls = old.Inputs[:0], old.Decisions[:0], old.Calls[:0]
	h.BadReads, h.Sizes, h.Mishaps = old.BadReads[:0], old.Sizes[:0], old.Mishaps[:0]
	h.Removals, h.Spans, h.Waits, h.Empties = old.Removals[:0], old.Spans[:0], old.Waits[:0], old.Empties[:0]
	for i := range min(len(h.Pools), len(old.Pools)) {
		h.Pools[i].Samples = old.Pools[i].Samples[:0]
	}
}
