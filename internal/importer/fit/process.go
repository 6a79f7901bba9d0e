package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A restart is the end of one process. Its time is that of the next one's start, if the log has that.
type restart struct {
	at, exited time.Duration
	reason     history.ExitReason
	// explained says that the log has the process's last line.
	explained bool
}

func (t *target) restarts() (all []restart) {
	exits := t.Exits
	for i, start := range append(slices.Clone(t.Starts), forever) {
		r := restart{at: start, exited: start}
		for ; len(exits) > 0 && exits[0].Next == i; exits = exits[1:] {
			if !r.explained {
				r.exited, r.reason, r.explained = exits[0].At, exits[0].Reason, true
			}
		}
		switch {
		case start == forever && distance.IsCrash(r.reason):
			r.at = r.exited
		case start == forever, i == 0 && t.AtStart && !r.explained:
			continue
		}
		all = append(all, r)
	}
	return all
}

// probeKills reports whether a process ended just as the probe would have ended it.
func (t *trial) probeKills() bool {
	return slices.ContainsFunc(t.restarts(), func(r restart) bool {
		i := t.LoopAt(r.exited) - 1
		for i >= 0 && t.Loops[i].Blind() {
			i--
		}
		if i < 0 || distance.IsCrash(r.reason) {
			return false
		}
		failing := r.exited - t.Loops[i].At
		return t.settings.Flags.MaxFailingTime <= failing && failing < t.settings.Flags.MaxFailingTime+2*time.Minute
	})
}

// proposeOutages cuts the link to the API server where a process died for lack of it.
func (t *trial) proposeOutages() {
	for i, e := range t.Exits {
		if e.Reason != history.LostLease && e.Reason != history.APIServerMissing {
			continue
		}
		if n := len(t.s.Faults); i > 0 && n > 0 && e.Reason == history.APIServerMissing {
			t.s.Faults[n-1].Until = second(e.At) + time.Second
			continue
		}
		f := scenarios.NewFault(scenarios.KubernetesAPI, scenarios.Refuse)
		lease := &t.settings.Flags
		f.From, f.Until = second(e.At-lease.RenewDeadline-lease.RetryPeriod), second(e.At)+time.Second
		if e.Reason == history.LostLease { // the next process may find the API server again
			f.Until = max(f.From+time.Second,
				f.Until-pick(t, question{"outage", 0, e.At}, 2*time.Second, time.Second, 0))
		}
		t.addFault(f, history.NoPool,
			fmt.Sprintf("From the log: at %s the process exits, as it cannot reach the API server.\n"+
				"Guess: the cut lasted no longer than that takes.", t.Clock(e.At)))
	}
}

// planRestarts adds those that the replay does not have by itself.
func (d *driver) planRestarts() {
	const longestDelay = 6 * time.Minute // of the kubelet's
	for _, r := range d.restarts() {
		at := r.at
		if r.at == r.exited && distance.IsCrash(r.reason) && r.reason != history.Crashed {
			at += time.Second // to see whether the replay exits too
		}
		// A new pod waits for the old one's lease before it logs its start.
		wait := r.at - r.exited
		isNewPod := r.reason == history.Restarted && wait > d.settings.Flags.LeaseDuration/2 &&
			wait < 2*d.settings.Flags.LeaseDuration
		if isNewPod {
			at = r.exited
		}
		d.at(at, func() {
			exits := d.world.History.Exits
			if n := len(exits); n > 0 && exits[n-1].Reason != history.Restarted && at-exits[n-1].At < longestDelay &&
				!pick(d.trial, question{"restart", 0, r.at}, false, true) {
				return
			}
			e, note := scenarios.Event{Do: scenarios.DoRestart, SamePod: !isNewPod}, "From the log: the process starts again at %s."
			if distance.IsCrash(r.reason) {
				e, note = scenarios.Event{Do: scenarios.DoRestart, Crash: true}, "From the log: the process dies by %s, of a cause that the replay lacks."
				if r.reason != history.Crashed {
					d.unexplained++
				}
			}
			d.add(e, history.NoPool, fmt.Sprintf(note, d.Clock(r.at)))
		})
	}
}

// planBounds edits a pool where the log has other bounds than before. That takes a restart.
func (d *driver) planBounds(pool int) {
	p := &d.Pools[pool]
	bounds := history.Bounds{Min: d.s.Pools[pool].Min, Max: d.s.Pools[pool].Max}
	plan := func(points []evidence.Point, key string, bound *int) {
		for i := 1; i < len(points) && !d.stated("pools."+d.s.Pools[pool].Name+"."+key); i++ {
			at := points[i].At
			if j, _ := slices.BinarySearch(d.Starts, at+1); j > 0 && d.Starts[j-1] > points[i-1].At {
				at = d.Starts[j-1]
			}
			if exits := evidence.Between(d.Exits, points[i-1].At, at); len(exits) > 0 && d.settings.ExitsOnPoolEdit {
				at = exits[len(exits)-1].At
			}
			d.at(at, func() {
				*bound = points[i].Value
				low, high := min(bounds.Min, bounds.Max), max(bounds.Min, bounds.Max)
				d.add(scenarios.Event{Do: scenarios.DoSetBounds, Min: &low, Max: &high}, pool,
					fmt.Sprintf("From the log: its %s is %d at %s.", key, *bound, d.Clock(points[i].At)))
			})
		}
	}
	plan(p.Mins, "min", &bounds.Min)
	plan(p.Maxes, "max", &bounds.Max)
}
