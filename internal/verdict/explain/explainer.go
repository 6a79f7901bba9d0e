package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Explainer answers questions about one finished history, and remembers what it has worked out.
type Explainer struct {
	h *history.History

	// The links that the history holds only the other way round.
	callsOf      map[history.Ref][]history.Ref // of a Decision or an Input
	sizeOf       map[history.Ref]history.Ref   // the subtraction for a Call
	mishapOf     map[vm]history.Ref            // the first
	mishapOfCall map[history.Ref]history.Ref
	removalOf    map[vm]history.Ref    // the last: an evicted VM can stay listed, and be deleted later
	removalsOf   map[vm][]history.Ref  // all, with each time that it was parked
	creationsOf  map[int][]history.Ref // by pool, the calls that created VMs
	spansOf      map[history.SpanKind][]history.Ref

	// These are filled at first use.
	failing, stopped, outages  timeline
	missing, bars, falselyFull map[int]timeline    // by pool
	waitsIn                    map[string]timeline // by the pools that a pod fits
	idleIn                     map[idleKey]timeline
	rowsOf                     map[history.Table]map[kind][]history.Ref
	causeOfPanics              Cause
}

type vm struct {
	pool int
	id   int32
}

// New indexes a history.
func New(h *history.History) *Explainer {
	removed := 0
	for i := range h.Removals {
		removed += len(h.Removals[i].IDs)
	}
	e := &Explainer{
		h: h, callsOf: make(map[history.Ref][]history.Ref, len(h.Decisions)),
		sizeOf: make(map[history.Ref]history.Ref, len(h.Sizes)), removalOf: make(map[vm]history.Ref, removed),
		mishapOf: map[vm]history.Ref{}, mishapOfCall: map[history.Ref]history.Ref{},
		removalsOf:  map[vm][]history.Ref{},
		creationsOf: map[int][]history.Ref{}, spansOf: map[history.SpanKind][]history.Ref{},
		missing: map[int]timeline{}, bars: map[int]timeline{}, falselyFull: map[int]timeline{},
		waitsIn: map[string]timeline{}, idleIn: map[idleKey]timeline{}, rowsOf: map[history.Table]map[kind][]history.Ref{},
	}
	for i, m := range slices.Backward(h.Mishaps) {
		for _, id := range m.IDs {
			e.mishapOf[vm{m.Pool, id}] = history.Mishaps.Row(i)
		}
		if m.Kind == history.FailedToCreate || m.Kind == history.NeverRegisters {
			e.mishapOfCall[m.Cause] = history.Mishaps.Row(i)
		}
	}
	for i, r := range h.Removals {
		for _, id := range r.IDs {
			e.removalOf[vm{r.Pool, id}] = history.Removals.Row(i)
			if h.Pools[r.Pool].Deallocates {
				e.removalsOf[vm{r.Pool, id}] = append(e.removalsOf[vm{r.Pool, id}], history.Removals.Row(i))
			}
		}
	}
	for i := range h.Calls {
		c, row := &h.Calls[i], history.Calls.Row(i)
		if c.Cause.Table != history.None {
			e.callsOf[c.Cause] = append(e.callsOf[c.Cause], row)
		}
		if c.Creates > 0 && c.Outcome != history.Rejected {
			e.creationsOf[c.Pool] = append(e.creationsOf[c.Pool], row)
		}
	}
	for i := range h.Sizes {
		if c := &h.Sizes[i]; c.Reason == history.SizeAfterDelete {
			e.sizeOf[c.Cause] = history.Sizes.Row(i)
		}
	}
	for i := range h.Spans {
		if s := &h.Spans[i]; !OfOtherClient(s) {
			e.spansOf[s.Kind] = append(e.spansOf[s.Kind], history.Spans.Row(i))
		}
	}
	return e
}

// goneAfter returns the second in which a VM of a row left the scale set or was parked, or else the end of the run.
func (e *Explainer) goneAfter(after history.Entry, id int32) time.Duration {
	pool := after.Pool
	if e.h.Pools[pool].Deallocates {
		return e.outOfServiceAfter(after, id)
	}
	row, ok := e.removalOf[vm{pool, id}]
	if !ok {
		return e.h.End
	}
	// An eviction that only stops a VM is a removal too, and its mishap comes after it.
	removal := e.h.Entry(row)
	if m, ok := e.mishapOf[vm{pool, id}]; ok && e.h.Entry(m).Seq > removal.Seq {
		return e.h.End
	}
	return tick.Floor(removal.At)
}

// Unregistered returns the time for which each VM of a mishap ran with no node.
func (e *Explainer) Unregistered(m *history.Mishap) (lives []period.Period) {
	for _, id := range m.IDs {
		lives = append(lives, period.Seconds(m.At, e.goneAfter(m.Entry, id)))
	}
	return lives
}

func (e *Explainer) pool(pool int) string { return fmt.Sprintf("pool %q", e.h.Pools[pool].Name) }

// held returns the obstacles that the spans of a kind stand for. It takes the spans of these
// pools and of none, or all of them if pools is nil.
func (e *Explainer) held(kind history.SpanKind, pools []int, explain func(obstacle) []obstacle) (all []obstacle) {
	for _, row := range e.spansOf[kind] {
		o := obstacle{Period: period.OfRow(e.h, row), pool: e.h.Entry(row).Pool, row: row}
		if o.Length() > 0 && (pools == nil || o.pool == history.NoPool || slices.Contains(pools, o.pool)) {
			all = append(all, explain(o)...)
		}
	}
	return all
}

// plainly is for spans that say all there is to say. A %s in the text is their pool.
func (e *Explainer) plainly(cause Cause, text string) func(obstacle) []obstacle {
	return func(o obstacle) []obstacle {
		o.cause, o.say = cause, saying(text)
		if strings.Contains(text, "%s") {
			if o.pool == history.NoPool {
				return nil
			}
			o.say = saying(fmt.Sprintf(text, e.pool(o.pool)))
		}
		return []obstacle{o}
	}
}

// while repeats the obstacle for each period in which its pool's state met the condition.
func (e *Explainer) while(o obstacle, holds func(history.PoolState) bool) (t timeline) {
	for p := range period.While(e.h, o.pool, holds) {
		t = append(t, o.during(p))
	}
	return t
}

func (e *Explainer) always(cause Cause, pool int, text string) []obstacle {
	return []obstacle{{Period: period.Of(0, e.h.End), cause: cause, pool: pool, say: saying(text)}}
}
