package klog

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// MaxRemarks bounds what is kept of a log, and maxDistinct those of them that are not routine.
// A quiet cluster makes one or two in each iteration.
const MaxRemarks, maxDistinct = 1_500_000, 200_000

// An Entry is a remark at a time. Entries that say the same share one remark, whose own time means nothing.
type Entry struct {
	At time.Duration
	*history.Remark
}

// Whole returns a copy of the remark, with the entry's time.
func (e Entry) Whole() history.Remark {
	r := *e.Remark
	r.At = e.At
	return r
}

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

	entries   []Entry
	shared    map[routine]*history.Remark
	distinct  int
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
	if j.Full = len(j.entries) >= MaxRemarks || j.distinct >= maxDistinct; j.Full {
		return
	}
	if j.shared != nil {
		j.direction += cmp.Compare(r.At, j.now)
	} else {
		j.shared, j.sizes, j.spells = map[routine]*history.Remark{}, map[int]sizeRun{}, map[subject]int{}
	}
	j.now, r.IDs, r.Message = r.At, nil, ""
	if !j.fold(&r) {
		j.entries = append(j.entries, j.entryOf(&r))
	}
}

// routine is all that a remark says, but for its time, if it is one that each iteration may make.
type routine struct {
	topic                   history.Topic
	workload                int32
	pool, from, size, count int
	life                    time.Duration
}

func (j *Journal) entryOf(r *history.Remark) Entry {
	isRoutine := r.Topic != detail && r.Topic <= history.NoOption && !IsSpan(r.Topic) ||
		history.Refreshing <= r.Topic && r.Topic <= history.Reloaded
	key := routine{r.Topic, r.Workload, r.Pool, r.From, r.Size, r.Count, r.For.Round(time.Second)}
	if shared := j.shared[key]; isRoutine && shared != nil {
		return Entry{r.At, shared}
	}
	own := *r
	if j.distinct++; isRoutine {
		j.shared[key] = &own
	}
	return Entry{r.At, &own}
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
		return len(j.entries) > 0 && j.foldIteration(&j.entries[len(j.entries)-1], r)
	}
	return false
}

// foldSize leaves the run's last entry where it is, so it may stand before remarks that came earlier.
func (j *Journal) foldSize(r *history.Remark) bool {
	const farthest = 10 * time.Minute // in a log that is not sorted, another size may lie between
	run, found := j.sizes[r.Pool]
	repeat := found && j.entries[run.index].Size == r.Size && (j.entries[run.index].At-r.At).Abs() < farthest
	if repeat && run.isEnd {
		j.entries[run.index].At = r.At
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
			r.At, r.Count = last.At, min(last.Count+r.Count, largest)
			*last = j.entryOf(r)
			return true
		}
	}
	return false
}

func isSameMoment(e *Entry, r *history.Remark) bool { return (e.At - r.At).Abs() <= time.Second/2 }

func (j *Journal) foldIteration(last *Entry, r *history.Remark) bool {
	switch {
	case !isSameMoment(last, r):
		return false
	case last.Topic == history.Iteration && last.Count <= 0:
		*last = j.entryOf(r)
		return true
	}
	return r.Topic == history.Iteration && r.Count <= 0 && (last.Topic == history.Iteration || last.Topic == history.NoPods)
}

// Entries returns what was kept, oldest first. It ends the journal.
func (j *Journal) Entries() []Entry {
	entries := j.entries
	if j.entries = nil; j.direction < 0 {
		slices.Reverse(entries)
	}
	sortByTime(entries)
	return entries
}

func sortByTime(entries []Entry) {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.At, b.At) })
}
