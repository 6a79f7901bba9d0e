package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
)

// LongWait returns how long a pod may wait before that is harm. It does not
// depend on the autoscaler's flags, so that no flag can hide the waiting that it causes.
func LongWait(h *history.History) time.Duration { return max(5*time.Minute, 2*h.ScaleUpTime) }

// podsWaited has a harm for each reason that accounts for most of some pods' long wait.
func (a *assessor) podsWaited() (found []Harm) {
	var long []spell
	for i := range a.h.Waits {
		w, row := &a.h.Waits[i], history.Waits.Row(i)
		if p := period.Seconds(w.Since, w.At); p.Length() > LongWait(a.h) {
			long = append(long, spell{Period: p, count: w.Pods, reasons: a.explain().Wait(w.Workload, p), row: row})
		}
	}
	for _, group := range groupByReason(long) {
		harm, lasted, why := group.harm(PodsWaited, a.h.End)
		var workloads []string
		for _, s := range group {
			if w := a.h.Waits[s.row.Index].Workload; !slices.Contains(harm.Workloads, w) {
				harm.Workloads, workloads = append(harm.Workloads, w), append(workloads, a.h.Workloads[w].Name)
			}
		}
		pods := prose.Count(harm.Count, "pod")
		harm.Brief = fmt.Sprintf("%s waited %s", pods, lasted)
		harm.Message = fmt.Sprintf("%s of %s waited %s: %s", pods, prose.List(workloads, 4), lasted, why)
		found = append(found, harm)
	}
	return found
}

// longDowntime is more than a rollout with a long lease takes, or a failed read and its retries.
const longDowntime = 3 * time.Minute

// autoscalerDown is the time in which the autoscaler did not do its work, if that was long.
func (a *assessor) autoscalerDown() []Harm {
	stops := func(s history.Span) bool { return s.StopsAutoscaler() || s.Kind == history.LoopCutShort }
	if !slices.ContainsFunc(a.h.Spans, stops) {
		return nil
	}
	episodes := period.Episodes(a.explain().Downtime(), explain.BriefRecovery, longDowntime)
	if len(episodes) == 0 {
		return nil
	}
	harm, long := Harm{Kind: AutoscalerDown, Count: len(episodes)}, slices.Concat(episodes...)
	reasons, total := a.explain().Down(long...), period.Total(long)
	harm.reason, harm.Cause, harm.Pool = reasons[0], reasons[0].Cause(), reasons[0].Pool()
	harm.At, harm.Until, harm.Amount = long[0].From, long[len(long)-1].Until, int64(total/time.Second)
	harm.Brief = "the autoscaler was out of action for " + prose.Clock(total)
	harm.Message = fmt.Sprintf("%s, %s: %s", harm.Brief, when(harm.At, harm.Until), because(reasons))
	return []Harm{harm}
}
