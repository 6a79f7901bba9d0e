package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/sim"
)

var branchLeaseSaved = history.NewBranch("lease: a renewal fails and a later try saves it")

// lease follows client-go's leaderelection.LeaderElector. There is one replica,
// and a restarted container keeps its identity, so it never waits for another
// holder. Renewals cannot fail while the link is up, and run only after a cut.
type lease struct {
	renewed  time.Duration // an instant on the grid of successful renewals
	renewing bool
	lingered time.Duration // from its loss to the exit
}

func (l *life) acquireLease() {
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

// loseLease follows LeaderElector.release, during which the loop runs on. Whether
// it works makes no difference.
func (l *life) loseLease() {
	lost, outage, deadline := l.Engine.Now(), l.api.Outage(), sim.Never
	if l.Settings.ReleaseTimesOut {
		deadline = lost + l.flags.RenewDeadline
	}
	switch {
	case l.Settings.ReleaseReadsFirst:
		_ = l.api.Read(deadline)
	case l.Settings.ReleasesLease:
		_ = l.api.Write(deadline)
	}
	l.lease.lingered = l.Engine.Now() - lost
	l.exit(history.LostLease, history.NoPool, outage)
}
