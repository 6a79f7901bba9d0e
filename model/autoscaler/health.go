package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Kubernetes' defaults for a liveness probe, which the Helm chart keeps.
const (
	ProbePeriod   = 10 * time.Second
	ProbeFailures = 3
)

var (
	branchKilledFailing  = history.NewBranch("health: the probe kills a loop that keeps failing")
	branchKilledInactive = history.NewBranch("health: the probe kills a loop that is blocked")
)

// health follows upstream's metrics.HealthCheck.
type health struct {
	lastActivity, lastSuccess time.Duration
	succeeded                 bool // ever
	// failing says that the last iteration to end did so in an error.
	failing     bool
	failingSpan history.Ref

	firstProbe time.Duration
	failures   int
	probeDue   time.Duration
}

func (p *process) monitorHealth() {
	now := p.Engine.Now()
	p.health = health{lastActivity: now, lastSuccess: now}
	if p.Scenario.Autoscaler.LivenessProbe {
		p.health.firstProbe = tick.Floor(p.started + p.pod.timing.Between(0, ProbePeriod-1))
		p.planProbe()
	}
}

// healthyUntil returns the last instant at which each of the two checks passes.
func (p *process) healthyUntil() (active, succeeding time.Duration) {
	inactivity, failing := p.flags.MaxInactivity, p.flags.MaxFailingTime
	if !p.health.succeeded && p.flags.MaxStartupTime > 0 {
		inactivity, failing = p.flags.MaxStartupTime, p.flags.MaxStartupTime
	}
	return p.health.lastActivity + inactivity, p.health.lastSuccess + failing
}

func (p *process) iterationEnded(ok bool) {
	h, now := &p.health, p.Engine.Now()
	if !ok && !h.failing {
		h.failingSpan = p.History.OpenSpan(history.LoopsFailing, history.NoPool, p.loop.autoscaler.LastFailure)
	}
	h.failing = !ok
	if !ok {
		return
	}
	p.History.CloseSpan(&h.failingSpan)
	h.lastActivity, h.lastSuccess = now, now
	if !h.succeeded {
		h.succeeded, h.failures = true, 0
		if p.Scenario.Autoscaler.LivenessProbe && p.flags.MaxStartupTime > 0 {
			p.planProbe() // the limits have just become tighter
		}
	}
}

// planProbe schedules the next probe that could fail. Those before it would pass.
func (p *process) planProbe() {
	h := &p.health
	after := max(min(p.healthyUntil()), p.Engine.Now(), h.firstProbe)
	due := after + ProbePeriod - (after-h.firstProbe)%ProbePeriod
	h.probeDue = due
	p.Engine.At(due, tick.Startup, func() {
		if p.pod.process == p && due == h.probeDue {
			p.probe()
		}
	})
}

func (p *process) probe() {
	h, now := &p.health, p.Engine.Now()
	active, succeeding := p.healthyUntil()
	h.failures++
	switch {
	case now <= min(active, succeeding):
		h.failures = 0
	case h.failures < ProbeFailures:
	case h.failing && now <= active:
		p.History.Reach(branchKilledFailing)
		p.exit(history.KilledFailing, history.NoPool, p.loop.autoscaler.LastFailure)
		return
	default:
		p.History.Reach(branchKilledInactive)
		p.exit(history.KilledInactive, history.NoPool, p.loop.blockedBy())
		return
	}
	p.planProbe()
}
