package check

import (
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
)

// autoscalerStaysUp breaks when the process ends, unless the scenario restarted it or edited a pool.
type autoscalerStaysUp struct{}

var exitLabels = [...]string{
	history.Panicked:         "panic",
	history.ProviderFailed:   "exit at start",
	history.APIServerMissing: "exit at start",
	history.LostLease:        "lease lost",
	history.KilledInactive:   "killed: blocked",
	history.KilledFailing:    "killed: failing",
	history.Crashed:          "crash",
}

func (autoscalerStaysUp) find(j *judge) {
	for i, e := range j.h.Exits {
		if !e.Reason.Planned() {
			j.report(Violation{Pool: e.Pool, At: e.At - e.Lingered, Row: history.Exits.Row(i)})
		}
	}
}

func (autoscalerStaysUp) words(h *history.History, v Violation) (message, label string) {
	e := &h.Exits[v.Row.Index]
	if e.Lingered >= time.Second {
		return "the autoscaler lost its lease, and exited " + prose.Clock(e.Lingered) + " later", exitLabels[e.Reason]
	}
	return "the autoscaler " + explain.ExitWords(h, e), exitLabels[e.Reason]
}

func (autoscalerStaysUp) gather(c *explain.Chain, h *history.History, v Violation) { c.AddExit(v.Row) }

func (autoscalerStaysUp) cause(h *history.History, v Violation) explain.Cause {
	return explain.CauseOfExit(h, v.Row)
}
