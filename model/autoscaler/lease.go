package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

var (
	branchLeaseSaved      = history.NewBranch("lease: a renewal fails and a later try saves it")
	branchLeaseLost       = history.NewBranch("lease: it is lost")
	branchLeaseAwaited    = history.NewBranch("lease: a new pod waits for it to expire")
	branchRenewedAfterCut = history.NewBranch("lease: a renewal follows a cut of the link")
)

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
func (p *process) acquireLease() {
	if holder := p.pod.leaseHolder; holder != noPod && holder != p.pod.identity {
		p.History.Reach(branchLeaseAwaited)
		p.awaitLeaseExpiry()
	}
	p.pod.leaseHolder = p.pod.identity
	// Renewals drift against every other clock, so where they fall is drawn.
	p.lease.renewed = p.Engine.Now() - p.pod.timing.Between(0, p.flags.RetryPeriod-1)
	p.api.OnCut(func() {
		if p.lease.renewing {
			return
		}
		p.lease.renewing = true
		period := p.flags.RetryPeriod
		round := p.Engine.Now() + period - (p.Engine.Now()-p.lease.renewed)%period
		p.processes.GoAt(round, tick.Startup, p.renewLease)
	})
}

// awaitLeaseExpiry counts the lease's duration from now: a candidate trusts only its
// own clock. It returns after the first try that then reaches the API server.
func (p *process) awaitLeaseExpiry() {
	const jitterPercent = 120 // leaderelection.JitterFactor
	e, period, random := p.Engine, p.flags.RetryPeriod, &p.pod.leaseJitter
	pause := func() time.Duration { return period + random.Between(0, period*jitterPercent/100) }
	// The lease expires somewhere within a pause between two tries.
	wait := p.flags.LeaseDuration + random.Between(0, pause())
	if !e.Lucky() {
		wait = tick.After(e.Now(), wait) - e.Now()
	}
	e.Sleep(wait)
	for p.api.Read(sim.Never) != nil {
		e.Sleep(pause())
	}
}

// renewLease is one round of LeaderElector.renew.
func (p *process) renewLease() {
	e, period := p.Engine, p.flags.RetryPeriod
	deadline := e.Now() + p.flags.RenewDeadline
	p.History.Reach(branchRenewedAfterCut)
	requestDeadline := deadline
	if p.Settings.EarlyClientGo {
		// Its round starts with the last success, and it cancels no request.
		deadline, requestDeadline = deadline-period, sim.Never
	}
	for try := e.Now(); p.api.Read(requestDeadline) != nil; {
		for try <= e.Now() {
			try += period
		}
		if try >= deadline {
			e.Sleep(deadline - e.Now())
			p.loseLease()
		}
		e.Sleep(try - e.Now())
		p.History.Reach(branchLeaseSaved)
	}
	p.lease = lease{renewed: e.Now()}
}

// loseLease follows LeaderElector.release, during which the loop runs on.
func (p *process) loseLease() {
	p.History.Reach(branchLeaseLost)
	lost, outage, deadline := p.Engine.Now(), p.api.Outage(), sim.Never
	if p.Settings.ReleaseTimesOut {
		deadline = lost + p.flags.RenewDeadline
	}
	released := false
	switch {
	case p.Settings.ReleaseReadsFirst:
		released = p.api.Read(deadline) == nil
	case p.Settings.ReleasesLease:
		released = p.api.Write(deadline) == nil
	}
	if released {
		p.pod.leaseHolder = noPod
	}
	p.lease.lingered = p.Engine.Now() - lost
	p.exit(history.LostLease, history.NoPool, outage)
}
