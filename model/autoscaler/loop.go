package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// loop calls RunOnce for as long as its process lives, like upstream's package loop.
type loop struct {
	*process
	autoscaler *staticAutoscaler
	trigger    trigger
	skipper    skipper
	// running says that an iteration has begun and is not yet in the history as ended.
	running bool
}

func newLoop(p *process, provider cloudprovider.Provider) *loop {
	a := newStaticAutoscaler(p, provider)
	return &loop{process: p, autoscaler: a, skipper: newSkipper(a)}
}

func (l *loop) start() {
	l.autoscaler.clusterState.Start()
	l.processes.Go(tick.Loop, func() {
		for {
			l.wait()
			l.exitIfEdited()
			if !l.skipIdleIterations() {
				l.runAutoscalerOnce()
			}
		}
	})
}

// runAutoscalerOnce follows loop.RunAutoscalerOnce.
func (l *loop) runAutoscalerOnce() {
	a := l.autoscaler
	a.Clock.Set(l.Engine.Now())
	l.health.lastActivity = l.Engine.Now()
	l.skipper.begin()
	l.running = true
	outcome := a.RunOnce()
	if a.scaled && l.flags.FrequentLoops {
		l.triggerAtOnce()
	}
	l.recordBlock()
	l.iterationEnded(outcome != autoscaling.Failed)
	a.CloseUnstatedHolds()
	l.skipper.end(outcome)
	if l.History.Tracing {
		a.checkInvariants()
	}
}

// blockedBy names what has most likely held up an iteration that has not ended: the
// decision that took most of its time, or the last thing that it did, or else a
// deletion that holds a lock.
func (l *loop) blockedBy() history.Ref {
	h, began, latest := l.History, l.autoscaler.Clock.Now(), history.Ref{}
	half := (l.Engine.Now() - began) / 2
	for i := len(h.Decisions) - 2; i >= 0 && h.Decisions[i].At >= began; i-- {
		if h.Decisions[i+1].At-h.Decisions[i].At > half {
			return history.Ref{Table: history.Decisions, Index: int32(i)}
		}
	}
	if deletions := l.autoscaler.actuator.InProgress(); len(deletions) > 0 {
		latest = deletions[0].Decision
	}
	for _, ref := range [...]history.Ref{h.Last(history.Decisions), h.Last(history.BadReads), l.api.Staleness()} {
		if e := h.Entry(ref); e.At >= began && e.Seq > h.Entry(latest).Seq {
			latest = ref
		}
	}
	return latest
}

// recordBlock ends the running iteration in the history, which shows it only if it took long.
func (l *loop) recordBlock() {
	if began := l.autoscaler.Clock.Now(); l.running && l.Engine.Now()-began > time.Minute {
		l.History.AddSpan(history.LoopBlocked, began, l.blockedBy())
	}
	l.running = false
}

// closeRecords ends what the history shows as going on in this process.
func (l *loop) closeRecords() {
	l.recordBlock()
	l.History.CloseSpan(&l.health.failingSpan)
	l.History.CloseSpan(&l.trigger.spin)
	l.autoscaler.CloseHolds()
	l.autoscaler.actuator.CloseRecords()
	l.autoscaler.clusterState.CloseRecords()
}
