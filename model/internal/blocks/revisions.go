package blocks

// slots bounds the size of Revisions, however many IDs a run uses up. Blocks that
// share a slot seem to change together, which costs time and no answer.
const slots = 64

// Revisions tells which blocks have changed. A copy is independent of the original.
type Revisions struct {
	latest uint64
	bySlot [slots]uint64
}

// Change notes a change that concerns id.
func (r *Revisions) Change(id int32) {
	r.latest++
	r.bySlot[Number(id)&(slots-1)] = r.latest
}

// Latest grows with every change.
func (r *Revisions) Latest() uint64 { return r.latest }

// Of grows with every change in id's block.
func (r *Revisions) Of(id int32) uint64 { return r.bySlot[Number(id)&(slots-1)] }
