package plots

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/plots/internal/chart"
	"github.com/azscalesim/azscalesim/scenarios"
)

// declared returns a fault as the scenario has it.
func (r *run) declared(i int) scenarios.Fault {
	if i < len(r.scenario.Faults) {
		return r.scenario.Faults[i]
	}
	return scenarios.Fault{}
}

// findWindows ends the window of a fault that fires only so many times with the last of them.
func (r *run) findWindows() {
	last := make([]time.Duration, len(r.Faults))
	touched := func(fault history.Ref, until time.Duration) {
		if fault.Table == history.Faults {
			last[fault.Index] = max(last[fault.Index], until, time.Second)
		}
	}
	for _, c := range r.Calls {
		touched(c.Fault, max(c.At, c.Ends))
	}
	for _, read := range r.BadReads {
		touched(read.Cause, read.At)
	}
	for i, f := range r.Faults {
		if times := r.declared(i).Times; times > 0 && f.Fired >= times && last[i] > 0 {
			f.Until = min(f.Until, last[i])
		}
		r.windows = append(r.windows, r.span(f.From, f.Until))
	}
}

// faultTitle tells a user's own outage from one that was made up.
func (r *run) faultTitle() string {
	switch log := r.scenario.Log(); {
	case len(r.Faults) == 0:
		return ""
	case r.scenario.Imported == nil:
		return prose.Plural(len(r.Faults), "Injected fault", "Injected faults")
	case log != nil && log.Checksum == r.scenario.Checksum():
		return prose.Plural(len(r.Faults), "Inferred fault", "Inferred faults")
	}
	return prose.Plural(len(r.Faults), "Fault", "Faults")
}

func (r *run) faults() []chart.Fault {
	var faults []chart.Fault
	for i, f := range r.Faults {
		text := f.Summary
		if f.Pool != history.NoPool && len(r.Pools) > 1 {
			text += " in " + r.Pools[f.Pool].Name
		}
		if f.Fired == 0 {
			text += " (never fired)"
		}
		faults = append(faults, chart.Fault{Span: r.windows[i], Text: text, Fired: f.Fired > 0})
	}
	if len(faults) <= mostFaults {
		return faults
	}
	slices.SortStableFunc(faults, func(a, b chart.Fault) int { return cmp.Compare(count(b.Fired), count(a.Fired)) })
	rest, fired := faults[mostFaults-1], 0
	for _, f := range faults[mostFaults-1:] {
		rest.From, rest.Until, fired = min(rest.From, f.From), max(rest.Until, f.Until), fired+count(f.Fired)
	}
	rest.Text = fmt.Sprintf("%d more faults, of which %d fired", len(faults)-mostFaults+1, fired)
	return append(faults[:mostFaults-1], rest)
}

// shade returns when faults that fired applied to a pool, or with NoPool to any.
func (r *run) shade(pool int) []chart.Span {
	var spans []chart.Span
	for i, f := range r.Faults {
		if f.Fired > 0 && r.declared(i).Trigger == "" && (f.Pool == pool || f.Pool == history.NoPool || pool == history.NoPool) {
			spans = append(spans, r.windows[i])
		}
	}
	// A fault with a trigger holds only each time that a call sets it off.
	for _, s := range r.Spans {
		if s.Kind == history.Outage && s.Cause.Table == history.Calls {
			spans = append(spans, r.span(s.At, s.Until))
		}
	}
	return chart.Merge(spans, 0)
}
