package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// Incident is the worst thing that happened in a run, where it was at its worst.
type Incident struct {
	// Period reaches from the causes that came just before it until the cluster had settled.
	period.Period
	Cause explain.Cause
	// Steps led to it, and to nothing else.
	Steps []explain.Step
}

// These keep an incident short enough to be read on one time axis.
const (
	longestLead, longestPeak, longestTail = time.Hour, 2 * time.Hour, 30 * time.Minute
	// longestPause is the most quiet time between a cause and what follows it.
	longestPause = 10 * time.Minute
)

// WorstHarm returns the harm that a result leads with. It is nil if there is none, or if
// it is only to the bill and an invariant broke.
func (v Verdict) WorstHarm() *Harm {
	if len(v.Harms) == 0 || v.Harms[0].CostsOnly() && len(v.Violations) > 0 {
		return nil
	}
	return &v.Harms[0]
}

// Incident returns the worst harm or violation, or nil if there is neither.
func (v Verdict) Incident(h *history.History) *Incident {
	var in Incident
	var chain *explain.Chain
	switch harm := v.WorstHarm(); {
	case harm != nil:
		chain = explain.New(h).Chain(harm.Pool)
		harm.gather(chain)
		in.Period, in.Cause = harm.worstPeriod(h), harm.Cause
	case len(v.Violations) > 0:
		worst := v.Gravest()
		chain = explain.New(h).Chain(worst.Pool)
		ruleOf(worst).gather(chain, h, worst)
		in.Period, in.Cause = period.Of(worst.At-min(worst.Within, longestLead, worst.At), worst.At), Cause(h, worst)
	default:
		return nil
	}
	in.Steps = chain.Steps()
	in.Until = min(in.Until, in.From+longestPeak)
	in.Until = min(SettledAt(h, in.Until), in.Until+longestTail)

	earliest := in.From - longestLead
	lastFirst := func(a, b explain.Step) int { return cmp.Compare(b.Until, a.Until) }
	for _, step := range slices.SortedFunc(slices.Values(in.Steps), lastFirst) {
		throughout := step.At < earliest && step.Until > in.Until
		if !throughout && step.Until+longestPause >= in.From {
			in.From = max(min(in.From, step.At), earliest)
		}
	}
	return &in
}

// worstPeriod is all of a short harm. Of one that gathers those of many hours,
// it is the longest spell or the largest loss.
func (h *Harm) worstPeriod(run *history.History) period.Period {
	switch {
	case h.Until-h.At <= longestPeak:
	case h.longest.Length() > 0:
		return h.longest
	case h.row.Table == history.Removals:
		return period.OfRow(run, h.row)
	}
	return period.Of(h.At, h.Until)
}

// gather adds the rows from which the harm's chain of causes starts.
func (h *Harm) gather(c *explain.Chain) {
	if h.row.Table == history.Waits {
		c.AddWait(h.row)
	}
	c.AddReason(h.reason)
	c.Add(h.row)
}
