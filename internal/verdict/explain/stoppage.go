package explain

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/period"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	// BriefRecovery is too short for a scale-up, so downtime before and after it counts as one.
	BriefRecovery = 2 * time.Minute
	// longRepair is the default max-failing-time. Loops that end early in a repair are no
	// error to the health check, but after that long they are as bad.
	longRepair = 15 * time.Minute
)

// Downtime returns the periods in which the autoscaler did not run, could not see the
// cluster, was blocked, or never came to the end of a loop.
func (e *Explainer) Downtime() []period.Period { return e.failures().periods() }

// Down returns the reasons for parts of the downtime. The one that accounts for the most time comes first.
func (e *Explainer) Down(during ...period.Period) []Reason { return e.failures().reasons(e.h, during) }

func (e *Explainer) failures() timeline {
	if e.failing == nil {
		e.failing = layered(
			e.held(history.Down, nil, e.down),
			e.held(history.StaleView, nil, e.plainly(Outage, "the autoscaler was cut off from the API server, and had no current view of the cluster")),
			e.held(history.LoopBlocked, nil, e.blocked),
			e.held(history.LoopsFailing, nil, e.cutShort),
			e.endlessRepairs(),
		)
	}
	return e.failing
}

func (e *Explainer) endlessRepairs() (all []obstacle) {
	repairs := layered(slices.DeleteFunc(e.held(history.LoopCutShort, []int{}, e.cutShort), func(o obstacle) bool {
		return o.cause == UnhealthyCluster // with no node and no pod, there is nothing to do
	}))
	for _, episode := range period.Episodes(repairs.periods(), BriefRecovery, longRepair) {
		all = append(all, repairs.within(period.Of(episode[0].From, episode[len(episode)-1].Until))...)
	}
	return all
}

// stoppages is the time in which the autoscaler could scale no pool, neither up nor down.
func (e *Explainer) stoppages() timeline {
	if e.stopped == nil {
		unhealthy := e.plainly(UnhealthyCluster,
			"the cluster counted as unhealthy, with more nodes not Ready than max-total-unready-percentage allows, so the autoscaler neither added nor replaced any")
		e.stopped = layered(e.failures(), e.held(history.ClusterUnhealthy, nil, unhealthy),
			e.held(history.LoopCutShort, []int{}, e.cutShort))
	}
	return e.stopped
}

func (e *Explainer) down(o obstacle) []obstacle {
	o.pool = history.NoPool
	exit := e.h.Entry(o.row).Cause
	if exit.Table == history.Exits {
		o.cause = e.causeOfDowntime(exit)
		o.say = saying("no autoscaler was at work: it " + ExitWords(e.h, &e.h.Exits[exit.Index]))
		if !e.cutOff(o.Period) || o.cause == Outage {
			return []obstacle{o}
		}
	}
	// A new process hangs on whatever it cannot reach.
	o.cause, o.say = SlowStart, saying("the autoscaler had not finished starting")
	if e.cutOff(o.Period) {
		o.cause, o.say = Outage, saying("the autoscaler could not start, as it was cut off from the API server")
	}
	return []obstacle{o}
}

// causeOfDowntime does not ask why the size behind a panic was wrong: a crash loop has thousands.
func (e *Explainer) causeOfDowntime(exit history.Ref) Cause {
	if x := &e.h.Exits[exit.Index]; !panicsOnSize(e.h, x) {
		return exits[x.Reason].cause
	}
	if e.causeOfPanics == "" {
		e.causeOfPanics = CauseOfExit(e.h, exit)
	}
	return e.causeOfPanics
}

// cutOff reports whether the autoscaler could not reach the API server for most of the period.
func (e *Explainer) cutOff(p period.Period) bool {
	if e.outages == nil {
		e.outages = layered(e.held(history.Outage, nil, e.plainly(Outage, "")))
	}
	var out time.Duration
	for _, o := range e.outages.within(p) {
		out += o.Length()
	}
	return 2*out > p.Length()
}

func (e *Explainer) blocked(o obstacle) []obstacle {
	o.cause, o.say = BlockedCall, saying("the autoscaler's main loop was blocked, waiting for Azure")
	switch behind := e.h.Entry(o.row).Cause; {
	case e.cutOff(o.Period):
		o.cause, o.say = Outage, saying("the autoscaler's main loop was blocked, waiting for the API server")
	case behind.Table == history.Decisions:
		d := e.h.Decision(behind)
		o.pool, o.say = d.Pool, saying("the autoscaler's main loop was blocked by its attempt to "+aim([]*history.Decision{d})+" in "+e.pool(d.Pool))
	case behind.Table == history.BadReads:
		o.cause, o.say = e.causeOfBadRead(behind), saying("the autoscaler's main loop was blocked by reads of Azure that failed and were tried again")
	}
	return []obstacle{o}
}

// cutShort is for loops that end early, with an error or without.
func (e *Explainer) cutShort(o obstacle) []obstacle {
	const opening = "each of the autoscaler's loops ended early"
	o.cause, o.say = FailingLoops, saying(opening)
	switch behind := e.h.Entry(o.row).Cause; behind.Table {
	case history.BadReads:
		read := &e.h.BadReads[behind.Index]
		o.cause, o.say = e.causeOfBadRead(behind), saying(opening+", as "+read.API.String()+" failed"+aside(read.Code))
		if o.cause == MissingSet {
			o.say = saying(opening + ", as Azure's list lacked the scale sets")
			if pool := e.h.Faults[read.Cause.Index].Pool; pool != history.NoPool {
				o.say = saying(opening + ", as Azure's list lacked the scale set of " + e.pool(pool))
			}
		} else if read.Lied {
			o.say = saying(opening + ", as " + read.API.String() + " gave a wrong answer")
		}
	case history.Decisions:
		d := e.h.Decision(behind)
		o.pool, o.say = d.Pool, saying(opening+", with an attempt to "+aim([]*history.Decision{d})+" in "+e.pool(d.Pool))
		switch calls := e.callsOf[behind]; {
		case d.Kind == history.DecreaseTarget:
			return e.throughMissingNodes(e.neverCame(d.Pool).during(o.Period),
				"%s, and each loop ended with an attempt to give up on the missing nodes")
		case d.ScalesUp() && len(calls) > 0:
			o.cause = causeOfFailure(e.h.Call(calls[len(calls)-1]))
		case d.ScalesUp():
			o.cause = FailedScaleUp
		case slices.ContainsFunc(calls, func(c history.Ref) bool { return e.h.Call(c).Outcome != history.Succeeded }):
			o.cause = FailingDeletes
		default:
			o.cause = CleanUp
		}
	case history.Spans:
		if e.h.Spans[behind.Index].Kind == history.Outage {
			o.cause, o.say = Outage, saying(opening+", as it was cut off from the API server")
		}
	case history.Mishaps:
		o.cause, o.pool = CleanUp, e.h.Entry(behind).Pool
		o.say = saying(opening + ", with the clean-up of VMs in " + e.pool(o.pool))
	case history.None:
		if e.h.Spans[o.row.Index].Kind == history.LoopCutShort && e.noNodeReady(o.From) {
			o.cause, o.say = UnhealthyCluster, saying(opening+", as no node was Ready and scale-up-from-zero is off")
		}
	}
	return []obstacle{o}
}

func (e *Explainer) noNodeReady(at time.Duration) bool {
	for pool := range e.h.Pools {
		if e.h.StateAt(pool, at).ReadyNodes > 0 {
			return false
		}
	}
	return true
}

func (e *Explainer) causeOfBadRead(row history.Ref) Cause {
	switch read := &e.h.BadReads[row.Index]; {
	case read.Lied && read.Code != "":
		return MissingSet
	case read.Lied:
		return WrongRead
	case throttled(read):
		return Throttling
	}
	return FailedReads
}

// OfOtherClient reports whether the span is about a link to the API server that
// is not the cluster-autoscaler's.
func OfOtherClient(s *history.Span) bool {
	return s.Client != "" && s.Client != scenarios.AutoscalerClient
}
