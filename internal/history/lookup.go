package history

import "slices"

// Last returns the latest row of Decisions, BadReads or Mishaps, if there is one.
func (h *History) Last(table Table) Ref {
	n := 0
	switch table {
	case Decisions:
		n = len(h.Decisions)
	case BadReads:
		n = len(h.BadReads)
	case Mishaps:
		n = len(h.Mishaps)
	}
	if n == 0 {
		return Ref{}
	}
	return Ref{table, int32(n - 1)}
}

// MishapOf returns the latest mishap of a VM, if it had one.
func (h *History) MishapOf(pool int, id int32) Ref {
	for i := len(h.Mishaps) - 1; i >= 0; i-- {
		if m := &h.Mishaps[i]; m.Pool == pool && slices.Contains(m.IDs, id) {
			return Ref{Mishaps, int32(i)}
		}
	}
	return Ref{}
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
