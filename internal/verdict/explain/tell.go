package explain

import (
	"strconv"

	"github.com/azscalesim/azscalesim/model/history"
)

func (e *Explainer) step(rows []history.Ref) Step {
	step := Step{At: e.h.Since(rows[0]), Pool: e.h.Entry(rows[0]).Pool, Text: e.text(rows)}
	for _, r := range rows {
		step.At = min(step.At, e.h.Since(r))
		step.Until = max(step.Until, e.h.Since(r), min(e.h.Until(r), e.h.End))
		if e.h.Entry(r).Pool != step.Pool {
			step.Pool = history.NoPool
		}
	}
	return step
}

func (e *Explainer) text(rows []history.Ref) string {
	switch h := e.h; rows[0].Table {
	case history.Inputs:
		return e.inputs(pick(h.Inputs, rows))
	case history.Decisions:
		return e.decisions(pick(h.Decisions, rows))
	case history.Calls:
		return e.calls(pick(h.Calls, rows))
	case history.BadReads:
		return e.badReads(pick(h.BadReads, rows))
	case history.Sizes:
		return e.sizes(pick(h.Sizes, rows))
	case history.Mishaps:
		return e.mishaps(pick(h.Mishaps, rows))
	case history.Removals:
		return e.removals(pick(h.Removals, rows))
	case history.Backoffs:
		return e.backoffs(pick(h.Backoffs, rows))
	case history.Exits:
		return "the autoscaler " + ExitWords(h, &h.Exits[rows[0].Index]) + repeats(len(rows))
	case history.Spans:
		return e.spans(pick(h.Spans, rows))
	default:
		return e.waits(pick(h.Waits, rows))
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
func (e *Explainer) fault(r history.Ref) string {
	switch r.Table {
	case history.Faults:
		return FaultName(e.h.Faults[r.Index].Name)
	case history.Calls:
		return e.fault(e.h.Calls[r.Index].Fault)
	case history.BadReads:
		return e.fault(e.h.BadReads[r.Index].Cause)
	default:
		return ""
	}
}
