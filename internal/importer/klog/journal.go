package klog

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// MaxRemarks bounds what is kept of a log. A quiet cluster makes one in each iteration.
const MaxRemarks = 400_000

// pause is the longest gap that does not end a series of equal remarks.
const pause = 35 * time.Second

// A Journal keeps remarks, which may come oldest or newest first, and folds those
// that fill a log:
//   - of a run of equal SizeKept it keeps both ends;
//   - the PodsNeedNodes of an iteration are added up for each workload;
//   - a remark that [IsSpan] stands for a span of time that starts At and lasts For;
//   - an Iteration is dropped if another remark shows that one ran.
type Journal struct {
	// Full says that remarks were turned away.
	Full bool

	entries   []history.Remark
	added     bool
	direction int // the steps forward in time, less those back
	now       time.Duration
	sizes     map[int]sizeRun
	spells    map[subject]int
}

// sizeRun is the entry that a pool's latest size made; isEnd, if it was a repeat.
type sizeRun struct {
	index int
	isEnd bool
}

type subject struct {
	topic         history.Topic
	pool, id, max int
}

// IsSpan reports whether remarks on a topic repeat for as long as a state lasts.
func IsSpan(t history.Topic) bool {
	switch t {
	case history.Unneeded, history.Undrainable, history.VMFailed, history.SetMissing,
		history.AtMin, history.AtMax, history.Bounded:
		return true
	}
	return false
}

// Add takes the next remark.
func (j *Journal) Add(r history.Remark) {
	if j.Full = len(j.entries) >= MaxRemarks; j.Full {
		return
	}
	if j.added {
		j.direction += cmp.Compare(r.At, j.now)
	} else {
		j.added, j.sizes, j.spells = true, map[int]sizeRun{}, map[subject]int{}
	}
	j.now, r.IDs, r.Message = r.At, nil, ""
	if !j.fold(&r) {
		j.entries = append(j.entries, r)
	}
}

func (j *Journal) fold(r *history.Remark) bool {
	switch topic := r.Topic; {
	case IsSpan(topic):
		return j.foldSpan(r)
	case topic == history.SizeRenewed:
		delete(j.sizes, r.Pool)
	case topic == history.SizeKept:
		return j.foldSize(r)
	case topic == history.PodsNeedNodes:
		return j.foldPods(r)
	case topic == history.NoPods, topic == history.Iteration:
		return len(j.entries) > 0 && foldIteration(&j.entries[len(j.entries)-1], r)
	}
	return false
}

// foldSize leaves the run's last entry where it is, so it may stand before remarks that came earlier.
func (j *Journal) foldSize(r *history.Remark) bool {
	const farthest = 10 * time.Minute // in a log that is not sorted, another size may lie between
	run, found := j.sizes[r.Pool]
	repeat := found && j.entries[run.index].Size == r.Size && (j.entries[run.index].At-r.At).Abs() < farthest
	if repeat && run.isEnd {
		j.entries[run.index] = *r
		return true
	}
	j.sizes[r.Pool] = sizeRun{len(j.entries), repeat}
	return false
}

func (j *Journal) foldSpan(r *history.Remark) bool {
	key, from, to := subject{r.Topic, r.Pool, r.VM, r.Max}, r.At-r.For, r.At
	if r.Topic == history.AtMin || r.Topic == history.Bounded {
		key.id = r.Count
	}
	if i, found := j.spells[key]; found {
		if spell := &j.entries[i]; from <= spell.At+spell.For+pause && to >= spell.At-pause {
			from, to = min(from, spell.At), max(to, spell.At+spell.For)
			spell.At, spell.For, spell.FastDelete = from, to-from, spell.FastDelete || r.FastDelete
			return true
		}
	}
	r.At, j.spells[key] = from, len(j.entries)
	return false
}

func (j *Journal) foldPods(r *history.Remark) bool {
	for i := len(j.entries) - 1; i >= 0; i-- {
		last := &j.entries[i]
		if last.Topic != history.PodsNeedNodes || !isSameMoment(last, r) {
			break
		}
		if last.Workload == r.Workload {
			last.Count = min(last.Count+r.Count, largest)
			return true
		}
	}
	return false
}

func isSameMoment(a, b *history.Remark) bool { return (a.At - b.At).Abs() <= time.Second/2 }

func foldIteration(last, r *history.Remark) bool {
	switch {
	case !isSameMoment(last, r):
		return false
	case last.Topic == history.Iteration && r.Topic == history.Iteration:
		last.Count = max(last.Count, r.Count)
		return true
	case last.Topic == history.Iteration && last.Count <= 0:
		*last = *r
		return true
	}
	return r.Topic == history.Iteration && r.Count <= 0 && last.Topic == history.NoPods
}

// Remarks returns what was kept, oldest first. It ends the journal.
func (j *Journal) Remarks() []history.Remark {
	remarks := j.entries
	if j.entries = nil; j.direction < 0 {
		slices.Reverse(remarks)
	}
	sortByTime(remarks)
	return remarks
}

// sortByTime sorts indexes first, as moving remarks is most of the cost of a stable sort.
func sortByTime(remarks []history.Remark) {
	order := make([]int32, len(remarks))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(remarks[a].At, remarks[b].At), cmp.Compare(a, b))
	})
	for start := range order {
		held, i := remarks[start], start
		for int(order[i]) != start {
			from := int(order[i])
			remarks[i], order[i], i = remarks[from], int32(i), from
		}
		remarks[i], order[i] = held, int32(i)
	}
}
