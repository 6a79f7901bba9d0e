package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

var branchLeaseSaved = history.NewBranch("lease: a renewal fails and a later try saves it")

// lease follows client-go's leaderelection.LeaderElector, for one replica.
// Renewals cannot fail while the link is up, and run only after a cut.
type lease struct {
	renewed  time.Duration // an instant on the grid of successful renewals
	renewing bool
	lingered time.Duration // from its loss to the exit
}

// acquireLease follows LeaderElector.acquire. The identity is the pod's name, so a
// restarted container gets its own lease back at once. No release gives the lease
// up on SIGTERM, so a new pod has to wait for the old pod's to expire.
func (l *life) acquireLease() {
	if holder := l.pod.leaseHolder; holder != noPod && holder != l.pod.identity {
		l.awaitLeaseExpiry()
	}
	l.pod.leaseHolder = l.pod.identity
	// Renewals drift against every other clock, so where they fall is drawn.
	l.lease.renewed = l.Engine.Now() - l.pod.timing.Between(0, l.flags.RetryPeriod-1)
	l.api.OnCut(func() {
		if l.lease.renewing {
			return
		}
		l.lease.renewing = true
		period := l.flags.RetryPeriod
		round := l.Engine.Now() + period - (l.Engine.Now()-l.lease.renewed)%period
		l.processes.GoAt(round, tick.Startup, l.renewLease)
	})
}

// awaitLeaseExpiry counts the lease's duration from now: a candidate trusts only its
// own clock. It returns after the first try that then reaches the API server.
func (l *life) awaitLeaseExpiry() {
	const jitterPercent = 120 // leaderelection.JitterFactor
	e, period, random := l.Engine, l.flags.RetryPeriod, &l.pod.leaseJitter
	pause := func() time.Duration { return period + random.Between(0, period*jitterPercent/100) }
	// The lease expires somewhere within a pause between two tries.
	wait := l.flags.LeaseDuration + random.Between(0, pause())
	e.Sleep(tick.After(e.Now(), wait) - e.Now())
	for l.api.Read(sim.Never) != nil {
		e.Sleep(pause())
	}
}

// renewLease is one round of LeaderElector.renew.
func (l *life) renewLease() {
	e, period := l.Engine, l.flags.RetryPeriod
	deadline := e.Now() + l.flags.RenewDeadline
	requestDeadline := deadline
	if l.Settings.EarlyClientGo {
		// Its round starts with the last success, and it cancels no request.
		deadline, requestDeadline = deadline-period, sim.Never
	}
	for try := e.Now(); l.api.Read(requestDeadline) != nil; {
		for try <= e.Now() {
			try += period
		}
		if try >= deadline {
			e.Sleep(deadline - e.Now())
			l.loseLease()
		}
		e.Sleep(try - e.Now())
		l.History.Reach(branchLeaseSaved)
	}
	l.lease = lease{renewed: e.Now()}
}

// loseLease follows LeaderElector.release, during which the loop runs on.
func (l *life) loseLease() {
	lost, outage, deadline := l.Engine.Now(), l.api.Outage(), sim.Never
	if l.Settings.ReleaseTimesOut {
		deadline = lost + l.flags.RenewDeadline
	}
	released := false
	switch {
	case l.Settings.ReleaseReadsFirst:
		released = l.api.Read(deadline) == nil
	case l.Settings.ReleasesLease:
		released = l.api.Write(deadline) == nil
	}
	if released {
		l.pod.leaseHolder = noPod
	}
	l.lease.lingered = l.Engine.Now() - lost
	l.exit(history.LostLease, history.NoPool, outage)
}
