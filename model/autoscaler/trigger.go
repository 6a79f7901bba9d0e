package autoscaler

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// With frequent loops upstream can go on without a pause for good, as fast as
// its iterations run. So that the clock still moves, iterations without a pause
// draw on a credit which each pause tops up. No recording comes near the limit.
const (
	EagerCredit   = 1000
	CreditOfPause = 4
	// spinningAfter is how many of them in a row count as a loop that has stopped pausing.
	spinningAfter = 100
)

var (
	branchWoken      = history.NewBranch("loop: an unschedulable pod wakes it")
	branchWokenTwice = history.NewBranch("loop: a burst of pods wakes it twice")
	branchSpinning   = history.NewBranch("loop: it stops pausing")
	branchNoPause    = history.NewBranch("loop: an iteration follows with no pause")
)

// trigger decides when the next iteration starts, following upstream's loop.LoopTrigger.
type trigger struct {
	eager  int         // iterations that are still to follow with no pause; 0 without frequent loops
	streak int         // those that have, in a row
	spent  int         // of the credit; at most EagerCredit
	spin   history.Ref // the open Spinning span, only during a streak
	// observes says that the pod observer has started, which it does with the first wait.
	observes bool
}

// triggerAtOnce follows an iteration that scaled up or began a scale-down.
func (l *loop) triggerAtOnce() {
	l.trigger.eager = 1
	if l.Settings.SecondEagerLoop {
		l.trigger.eager = 2
	}
}

// wait lets the iteration's own time pass, and waits for the next one.
func (l *loop) wait() {
	e, own := l.Engine, l.Scenario.Autoscaler.LoopTime
	if !l.flags.FrequentLoops {
		e.Sleep(own + l.flags.ScanInterval)
		return
	}
	marked, ended := l.api.Unschedulable(), e.Now()+own
	due, waiting := ended+l.flags.ScanInterval, !marked.Raised()
	if !l.trigger.observes {
		l.trigger.observes, waiting = true, true
		l.api.ObserveRecent()
	}
	if l.skipsPause() {
		l.History.Reach(branchNoPause)
		e.Sleep(own)
	} else if marked.Wait(e, due) {
		// A woken iteration keeps its place within the second, as in the recordings.
		l.History.Reach(branchWoken)
		l.History.Say(history.Woken)
		e.Sleep(max((due-e.Now())%time.Second, ended-e.Now()))
		if waiting && l.api.Burst() {
			// Upstream's channel hands the first pod to the loop that waits, and keeps a second.
			l.History.Reach(branchWokenTwice)
			return
		}
	}
	marked.Clear()
}

// waitWholePeriods is as many calls of wait as end in less than that time, during which
// nothing else happens. It reports whether there were any.
func (l *loop) waitWholePeriods(within time.Duration) bool {
	t, period := &l.trigger, l.Scenario.Autoscaler.LoopTime+l.flags.ScanInterval
	woken := l.flags.FrequentLoops && l.api.Unschedulable().Raised()
	if woken || t.eager > 0 || t.streak > 0 || within <= period {
		return false
	}
	waits := (within - 1) / period
	t.spent -= int(min(int64(waits)*CreditOfPause, int64(t.spent)))
	l.Engine.Sleep(waits * period)
	return true
}

func (l *loop) skipsPause() bool {
	t := &l.trigger
	if t.eager == 0 {
		t.streak, t.spent = 0, max(0, t.spent-CreditOfPause)
		l.History.CloseSpan(&t.spin)
		return false
	}
	t.eager--
	t.streak++
	if t.spin.Table == history.None && (t.streak >= spinningAfter+len(l.pod.pools) || t.spent >= EagerCredit) {
		l.History.Reach(branchSpinning)
		t.spin = l.History.OpenSpan(history.Spinning, history.NoPool, l.History.Last(history.Decisions))
	}
	if t.spent >= EagerCredit {
		t.spent -= CreditOfPause
		return false
	}
	t.spent++
	return true
}
