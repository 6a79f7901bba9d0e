package check

import (
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// teller puts rows into words. Each of its methods takes one or more rows of one kind.
type teller struct {
	h *history.History
	// The links that the history holds only the other way round.
	callsOf  map[history.Ref][]history.Ref       // of a Decision or an Input
	sizeOf   map[history.Ref]*history.SizeChange // of a Call
	mishapOf map[vm]history.Ref                  // the first
	barred   []*history.Span                     // by Azure's own limits
}

type vm struct {
	pool int
	id   int32
}

func newTeller(h *history.History) *teller {
	t := &teller{h: h, callsOf: map[history.Ref][]history.Ref{}, sizeOf: map[history.Ref]*history.SizeChange{}, mishapOf: map[vm]history.Ref{}}
	for i, m := range slices.Backward(h.Mishaps) {
		for _, id := range m.IDs {
			t.mishapOf[vm{m.Pool, id}] = ref(history.Mishaps, i)
		}
	}
	for i := range h.Calls {
		t.callsOf[h.Calls[i].Cause] = append(t.callsOf[h.Calls[i].Cause], ref(history.Calls, i))
	}
	for i := range h.Sizes {
		if c := &h.Sizes[i]; c.Reason == history.SizeAfterDelete {
			t.sizeOf[c.Cause] = c
		}
	}
	for i := range h.Spans {
		if s := &h.Spans[i]; s.Kind == history.Barred && s.Cause.Table == history.None {
			t.barred = append(t.barred, s)
		}
	}
	return t
}

func (t *teller) step(rows []history.Ref) Step {
	step := Step{At: startOf(t.h, rows[0]), Pool: t.h.Entry(rows[0]).Pool, Text: t.text(rows)}
	for _, r := range rows {
		step.Until = max(step.Until, step.At, min(endOf(t.h, r), t.h.End))
		if t.h.Entry(r).Pool != step.Pool {
			step.Pool = history.NoPool
		}
	}
	return step
}

func startOf(h *history.History, r history.Ref) time.Duration {
	if r.Table == history.Waits {
		return h.Waits[r.Index].Since
	}
	return h.Entry(r).At
}

func endOf(h *history.History, r history.Ref) time.Duration {
	switch r.Table {
	case history.Spans:
		return h.Spans[r.Index].Until
	case history.Backoffs:
		return h.Backoffs[r.Index].Until
	default:
		return h.Entry(r).At
	}
}

func (t *teller) text(rows []history.Ref) string {
	switch h := t.h; rows[0].Table {
	case history.Inputs:
		return t.inputs(pick(h.Inputs, rows))
	case history.Decisions:
		return t.decisions(pick(h.Decisions, rows))
	case history.Calls:
		return t.calls(pick(h.Calls, rows))
	case history.BadReads:
		return t.badReads(pick(h.BadReads, rows))
	case history.Sizes:
		return t.sizes(pick(h.Sizes, rows))
	case history.Mishaps:
		return t.mishaps(pick(h.Mishaps, rows))
	case history.Removals:
		return t.removals(pick(h.Removals, rows))
	case history.Backoffs:
		return t.backoffs(pick(h.Backoffs, rows))
	case history.Exits:
		return "the autoscaler " + exitWords(h, &h.Exits[rows[0].Index]) + repeats(len(rows))
	case history.Spans:
		return t.spans(pick(h.Spans, rows))
	default:
		return t.waits(pick(h.Waits, rows))
	}
}

func pick[T any](table []T, rows []history.Ref) []*T {
	picked := make([]*T, len(rows))
	for i, r := range rows {
		picked[i] = &table[r.Index]
	}
	return picked
}

func each[T, U any](rows []*T, f func(*T) U) []U {
	values := make([]U, len(rows))
	for i, row := range rows {
		values[i] = f(row)
	}
	return values
}

func sum[T any](rows []*T, f func(*T) int) (total int) {
	for _, row := range rows {
		total += f(row)
	}
	return total
}

func numbers[T any](rows []*T, f func(*T) int) string {
	return series(each(rows, func(row *T) string { return strconv.Itoa(f(row)) }))
}

// fault names the fault that ref is, or that touched the call or read that it is.
func (t *teller) fault(r history.Ref) string {
	switch r.Table {
	case history.Faults:
		return FaultName(t.h.Faults[r.Index].Name)
	case history.Calls:
		return t.fault(t.h.Calls[r.Index].Fault)
	case history.BadReads:
		return t.fault(t.h.BadReads[r.Index].Cause)
	default:
		return ""
	}
}
