package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
)

// Kubernetes' defaults for a liveness probe, which the Helm chart keeps.
const (
	probePeriod   = 10 * time.Second
	probeFailures = 3
)

// health follows upstream's metrics.HealthCheck.
type health struct {
	lastActivity, lastSuccess time.Duration
	succeeded                 bool // ever
	// failing says that the last iteration to end did so in an error, and trouble why.
	failing     bool
	trouble     history.Ref
	failingSpan history.Ref

	firstProbe time.Duration
	failures   int
	probeDue   time.Duration
}

func (l *life) monitorHealth() {
	now := l.Engine.Now()
	l.health = health{lastActivity: now, lastSuccess: now}
	if l.Scenario.Autoscaler.LivenessProbe {
		l.health.firstProbe = tick.Floor(l.started + l.pod.timing.Between(0, probePeriod-1))
		l.planProbe()
	}
}

// healthyUntil returns the last instant at which each of the two checks passes.
func (l *life) healthyUntil() (active, succeeding time.Duration) {
	inactivity, failing := l.flags.MaxInactivity, l.flags.MaxFailingTime
	if !l.health.succeeded && l.flags.MaxStartupTime > 0 {
		inactivity, failing = l.flags.MaxStartupTime, l.flags.MaxStartupTime
	}
	return l.health.lastActivity + inactivity, l.health.lastSuccess + failing
}

func (l *life) iterationEnded(ok bool) {
	h, now := &l.health, l.Engine.Now()
	if !ok && !h.failing {
		h.failingSpan = l.History.OpenSpan(history.LoopsFailing, history.NoPool, h.trouble)
	}
	h.failing = !ok
	if !ok {
		return
	}
	l.History.CloseSpan(&h.failingSpan)
	h.lastActivity, h.lastSuccess = now, now
	if !h.succeeded {
		h.succeeded, h.failures = true, 0
		if l.Scenario.Autoscaler.LivenessProbe && l.flags.MaxStartupTime > 0 {
			l.planProbe() // the limits have just become tighter
		}
	}
}

// planProbe schedules the next probe that could fail. Those before it would pass.
func (l *life) planProbe() {
	h := &l.health
	after := max(min(l.healthyUntil()), l.Engine.Now(), h.firstProbe)
	due := after + probePeriod - (after-h.firstProbe)%probePeriod
	h.probeDue = due
	l.Engine.At(due, tick.Startup, func() {
		if l.pod.life == l && due == h.probeDue {
			l.probe()
		}
	})
}

func (l *life) probe() {
	h, now := &l.health, l.Engine.Now()
	active, succeeding := l.healthyUntil()
	h.failures++
	switch {
	case now <= min(active, succeeding):
		h.failures = 0
	case h.failures < probeFailures:
	case h.failing && now <= active:
		l.exit(history.KilledFailing, history.NoPool, h.trouble)
		return
	default:
		l.exit(history.KilledInactive, history.NoPool, l.loop.blockedBy())
		return
	}
	l.planProbe()
}
