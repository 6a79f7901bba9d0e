package history

import "slices"

// Last returns the latest row of a table, if there is one.
func (h *History) Last(table Table) Ref {
	if n := h.Len(table); n > 0 {
		return table.Row(n - 1)
	}
	return Ref{}
}

// mishapIndex has the latest mishap of each VM. It catches up when it is asked.
type mishapIndex struct {
	latest map[vmKey]Ref
	rows   int
}

type vmKey struct{ pool, id int32 }

// MishapOf returns the latest mishap of a VM, if it had one. It is for the models,
// while they run.
func (h *History) MishapOf(pool int, id int32) Ref {
	x := &h.mishaps
	for ; x.rows < len(h.Mishaps); x.rows++ {
		if x.latest == nil {
			x.latest = map[vmKey]Ref{}
		}
		m := &h.Mishaps[x.rows]
		for _, id := range m.IDs {
			x.latest[vmKey{int32(m.Pool), id}] = Ref{Mishaps, int32(x.rows)}
		}
	}
	return x.latest[vmKey{int32(pool), id}]
}

// LastScaleIn returns the latest input that lowered a workload's replicas.
func (h *History) LastScaleIn() Ref { return h.scaleIn }

// LastUnready returns the latest input or mishap that can have left nodes of
// the pool, or of any pool, NotReady.
func (h *History) LastUnready(pool int) Ref {
	concerns := func(e Entry) bool { return pool == NoPool || e.Pool == pool }
	var last Ref
	for i, in := range slices.Backward(h.Inputs) {
		if (in.Kind == NotReady || in.Kind == Evict) && concerns(in.Entry) {
			last = Ref{Inputs, int32(i)}
			break
		}
	}
	for i, m := range slices.Backward(h.Mishaps) {
		if m.Seq < h.Entry(last).Seq {
			break
		}
		if m.Kind == LeftStopped && concerns(m.Entry) {
			return Ref{Mishaps, int32(i)}
		}
	}
	return last
}
