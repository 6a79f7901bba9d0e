package diff

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// likeness says how closely a run copies the real one. It is finer than agreement, which it does not
// decide: it shows a wrong choice when that is made, and not only once the runs part over it.
type likeness struct {
	points int
	// misses has the instants of the writes and exits that have no exact copy, in order.
	misses []time.Duration
}

// exactCopy is the most points that pointsOf gives.
const exactCopy = 5

func likenessOf(theirs, ours *history.History) (l likeness) {
	left := writesOf(ours)
	for _, c := range writesOf(theirs) {
		most, nearest := 0, 0
		for i, other := range left {
			if points := pointsOf(c, other); points > most {
				most, nearest = points, i
			}
		}
		if l.points += most; most > 0 {
			left = slices.Delete(left, nearest, nearest+1)
		}
		if most < exactCopy {
			l.misses = append(l.misses, c.At)
		}
	}
	for _, c := range left {
		l.points, l.misses = l.points-1, append(l.misses, c.At)
	}
	for i, e := range theirs.Exits {
		if i < len(ours.Exits) && e.At/time.Second == ours.Exits[i].At/time.Second {
			l.points += exactCopy
		} else {
			l.misses = append(l.misses, e.At)
		}
	}
	slices.Sort(l.misses)
	return l
}

func writesOf(h *history.History) (writes []*history.Call) {
	for i := range h.Calls {
		if c := &h.Calls[i]; c.By == history.Autoscaler {
			writes = append(writes, c)
		}
	}
	return writes
}

func pointsOf(a, b *history.Call) (points int) {
	apart := (a.At - b.At).Abs()
	if apart > pollSlack || a.Pool != b.Pool || a.API != b.API || a.Capacity != b.Capacity {
		return 0
	}
	for _, alike := range [exactCopy]bool{
		true, apart < 5*time.Second, apart < time.Second, a.Outcome == b.Outcome && a.Code == b.Code,
		slices.Equal(slices.Sorted(slices.Values(a.IDs)), slices.Sorted(slices.Values(b.IDs))),
	} {
		if alike {
			points++
		}
	}
	return points
}
