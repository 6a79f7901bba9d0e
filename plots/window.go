package plots

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
)

// A run is drawn whole if it is short, or if what matters fills a third of it.
const (
	longestWhole = time.Hour
	leastMargin  = 2 * time.Minute
)

// SetWindow draws a timeline between two instants of its run, and not around its incident.
// Other pictures have no time.
func (f *Figure) SetWindow(from, until time.Duration) {
	if t, ok := f.layout.(*chart.Timeline); ok {
		t.Window = chart.Span{From: seconds(from), Until: seconds(until)}
	}
}

// window returns the span that is drawn large: the incident, or else the time in which anything happened.
func (r *run) window() chart.Span {
	whole := chart.Span{Until: r.end}
	if r.End <= longestWhole {
		return whole
	}
	p := r.activity()
	if incident := r.verdict.Incident(r.History); incident != nil {
		p = incident.Period
	}
	margin := max(p.Length()/10, leastMargin)
	if p.Until < p.From || p.Length()+2*margin > r.End/3 {
		return whole
	}
	return r.span(max(p.From-margin, 0).Truncate(time.Minute), (p.Until + margin).Round(time.Minute))
}

// activity returns the time from the first row of the history to the last. It ends before it begins if there is none.
func (r *run) activity() period.Period {
	p := period.Of(r.End, 0)
	for _, table := range []history.Table{
		history.Inputs, history.Decisions, history.Calls, history.BadReads,
		history.Removals, history.Exits, history.Waits,
	} {
		if n := r.Len(table); n > 0 {
			p.From, p.Until = min(p.From, r.Since(table.Row(0))), max(p.Until, r.Entry(table.Row(n-1)).At)
		}
	}
	return p
}
