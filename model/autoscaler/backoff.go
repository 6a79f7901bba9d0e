package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

var branchBackoffDoubles = history.NewBranch("backoff: it doubles")

// backoff follows upstream's utils/backoff.exponentialBackoff.
type backoff struct {
	recorded                   bool // the group has a record of failures
	length, until, lastFailure time.Duration
	row                        history.Ref
}

func (g *group) backedOff(now time.Duration) bool {
	return g.backoff.recorded && now < g.backoff.until
}

// backOff bars the group from scaling up, counting from the given instant.
func (l *loop) backOff(g *group, from time.Duration, reason history.BackoffReason, cause history.Ref) {
	length := g.backoff.length
	switch {
	case !g.backoff.recorded:
		length = l.flags.InitialBackoff
	case g.backoff.until < from:
		l.History.Reach(branchBackoffDoubles)
		length = min(2*length, l.flags.MaxBackoff)
	}
	l.endBackoff(g)
	l.History.Tell(history.Remark{Topic: history.BackingOff, Pool: g.index, For: from + length - l.Engine.Now()})
	row := history.Backoff{Entry: history.Because(g.index, cause), Reason: reason, Until: max(from+length, l.Engine.Now())}
	g.backoff = backoff{recorded: true, length: length, until: from + length, lastFailure: from, row: l.History.AddBackoff(row)}
}

func (l *loop) expireBackoff(g *group) {
	if g.backoff.recorded && l.now-g.backoff.lastFailure > l.flags.BackoffResetTimeout {
		l.endBackoff(g)
	}
}

// endBackoff erases the group's record of failures.
func (l *loop) endBackoff(g *group) {
	if g.backoff.recorded {
		row := &l.History.Backoffs[g.backoff.row.Index]
		row.Until = min(row.Until, l.Engine.Now())
	}
	g.backoff = backoff{}
}
