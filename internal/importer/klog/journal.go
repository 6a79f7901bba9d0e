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
//   - the PodsNeedNodes of an iteration are added up;
//   - an Unneeded or VMFailed stands for a span of time that starts At and lasts For;
//   - an Iteration is dropped if another remark shows that one ran.
type Journal struct {
	// Full says that remarks were turned away.
	Full bool

	entries   []entry
	seq       int
	direction int // the steps forward in time, less those back
	now       time.Duration
	sizes     map[int]sizeRun
	spells    map[subject]int
}

type entry struct {
	history.Remark
	seq int
}

// sizeRun is the entry that a pool's latest size made; isEnd, if it was a repeat.
type sizeRun struct {
	index int
	isEnd bool
}

type subject struct {
	topic    history.Topic
	pool, id int
}

// Add takes the next remark.
func (j *Journal) Add(r history.Remark) {
	if j.Full = len(j.entries) >= MaxRemarks; j.Full {
		return
	}
	if j.seq++; j.seq == 1 {
		j.sizes, j.spells = map[int]sizeRun{}, map[subject]int{}
	} else {
		j.direction += cmp.Compare(r.At, j.now)
	}
	j.now, r.IDs = r.At, nil
	if e := (entry{r, j.seq}); !j.fold(&e) {
		j.entries = append(j.entries, e)
	}
}

func (j *Journal) fold(e *entry) bool {
	next := len(j.entries)
	switch e.Topic {
	case history.SizeRenewed:
		delete(j.sizes, e.Pool)
	case history.SizeKept:
		run, found := j.sizes[e.Pool]
		repeat := found && j.entries[run.index].Size == e.Size
		if repeat && run.isEnd {
			j.entries[run.index] = *e
			return true
		}
		j.sizes[e.Pool] = sizeRun{next, repeat}
	case history.Unneeded, history.VMFailed:
		key, from, to := subject{e.Topic, e.Pool, e.VM}, e.At-e.For, e.At
		if i, found := j.spells[key]; found {
			if spell := &j.entries[i]; from <= spell.At+spell.For+pause && to >= spell.At-pause {
				from, to = min(from, spell.At), max(to, spell.At+spell.For)
				spell.At, spell.For, spell.FastDelete = from, to-from, spell.FastDelete || e.FastDelete
				return true
			}
		}
		e.At, j.spells[key] = from, next
	case history.PodsNeedNodes, history.NoPods, history.Iteration:
		return next > 0 && foldIteration(&j.entries[next-1], e)
	}
	return false
}

func foldIteration(last, e *entry) bool {
	switch {
	case (e.At - last.At).Abs() > time.Second/2:
		return false
	case last.Topic == history.PodsNeedNodes && e.Topic == history.PodsNeedNodes:
		last.Count = min(last.Count+e.Count, largest)
	case last.Topic == history.Iteration && e.Topic == history.NoPods:
		*last = *e
	default:
		return e.Topic == history.Iteration && (last.Topic == history.Iteration || last.Topic == history.NoPods)
	}
	return true
}

// Remarks returns what was kept, oldest first. It ends the journal.
func (j *Journal) Remarks() []history.Remark {
	way := 1
	if j.direction < 0 {
		way = -1
	}
	slices.SortFunc(j.entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.At, b.At), way*cmp.Compare(a.seq, b.seq)) })
	remarks := make([]history.Remark, len(j.entries))
	for i := range j.entries {
		remarks[i] = j.entries[i].Remark
	}
	j.entries = nil
	return remarks
}
