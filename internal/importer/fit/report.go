package fit

import (
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Fit is how closely a replay follows the log.
type Fit struct {
	// Log is what the scenario should carry.
	scenarios.Log
	// Counts has the reported kinds.
	Counts [distance.Backoff]distance.Count
	// Begins is the log's time of day at the replay's start.
	Begins string
	// Report says all that in sentences.
	Report []string
}

// Check replays a scenario, which may differ from the inferred one but for its pools, and compares it with the log.
func (r *Result) Check(s *scenarios.Scenario) (*Fit, error) {
	t := r.target
	listener := evidence.Listen(len(t.Pools))
	if _, err := replay.Run(s, replay.Options{Listener: listener.Hear}); err != nil {
		return nil, err
	}
	d := t.measure(s, listener.Activity())
	f := &Fit{Begins: t.Clock(0)}
	f.Checksum = s.Checksum()
	if !t.in.Log.Untimed {
		f.Start = t.in.Log.Time(t.InLog(0)).Truncate(time.Second)
	}
	var followed, extra []string
	copy(f.Counts[:], d.Counts[:])
	for kind, c := range f.Counts {
		f.Compared, f.Followed = f.Compared+c.Logged, f.Followed+c.Followed
		if c.Logged > 0 {
			followed = append(followed, fmt.Sprintf("%d of %d %s", c.Followed, c.Logged, distance.Kind(kind).Plural()))
		}
		if c.Extra > 0 {
			extra = append(extra, fmt.Sprintf("%s: %d", distance.Kind(kind).Plural(), c.Extra))
		}
	}
	say := func(is bool, format string, args ...any) {
		if is {
			f.Report = append(f.Report, fmt.Sprintf(format, args...))
		}
	}
	names := make([]string, len(t.Pools))
	for i := range names {
		names[i] = t.in.Base.Pools[i].Name
	}
	at, how := d.Departure(names)
	f.Departs, f.Difference = second(at), how
	say(f.Compared == 0, "Nothing was compared: the log has no scale-up, delete, change of size or pending pod.")
	say(f.Compared > 0, "The replay follows the log, to within an iteration, in %s.",
		prose.List(followed, len(followed)))
	say(len(extra) > 0, "It has others that the log lacks (%s).", prose.List(extra, len(extra)))
	say(how != "", "It first differs from the log at %s (%s in the log): %s.",
		prose.Duration(f.Departs), t.Clock(at), how)
	say(how == "" && f.Compared > 0, "No difference from the log was found.")
	say(!t.Verbose, "The log lacks the sizes of -v 3, so they were not compared.")
	return f, nil
}

// disagreements says where the log contradicts what was stated.
func (t *trial) disagreements(given *release.Settings) (all []string) {
	say := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	if life := t.listLife(); life > 0 && (life-t.settings.Config.ListLife).Abs() > 5*time.Second {
		say("%s is given as %s, but the log shows %s",
			listLifeKey, prose.Duration(t.settings.Config.ListLife), prose.Duration(life))
	}
	if t.fastDelete() && !t.settings.Config.FastDelete && !t.settings.FailedVMIsCreateError {
		say("the log deletes failed VMs as creation errors, which %s does not with these settings",
			t.s.Autoscaler.Release)
	}
	if scan := given.Flags.ScanInterval; t.Measured && t.Scan == scan && (t.Usual < scan-sameLoop || t.Usual >= 2*scan) {
		say("scan-interval is given as %s, but the log's iterations are %s apart",
			prose.Duration(scan), prose.Duration(t.Usual.Round(time.Second)))
	}
	for i, pool := range t.s.Pools {
		p := &t.Pools[i]
		if least := t.lowestMin(p); len(p.Mins) == 0 && pool.Min < least && least <= highestMin(p) {
			say("pool %s has a min of %d here, but in the log no delete is sent at a size of %d",
				pool.Name, pool.Min, least)
		}
		if len(p.Mins) > 0 && p.Mins[0].Value != pool.Min {
			say("pool %s has a min of %d here, but of %d in the log at %s",
				pool.Name, pool.Min, p.Mins[0].Value, t.Clock(p.Mins[0].At))
		}
		if len(p.Maxes) > 0 && p.Maxes[0].Value != pool.Max {
			say("pool %s has a max of %d here, but of %d in the log at %s",
				pool.Name, pool.Max, p.Maxes[0].Value, t.Clock(p.Maxes[0].At))
		}
		if count, sizes := t.in.Base.Pools[i].VMs, p.Sizes; t.in.Counted[pool.Name] && len(sizes) > 0 &&
			!slices.Contains([]int{pool.VMs, pool.VMs + pool.FailedVMs, sizes[len(sizes)-1].Value}, count) {
			say("pool %s is listed with %d VMs, but the log begins with a size of %d and ends with %d; the log is followed",
				pool.Name, count, sizes[0].Value, sizes[len(sizes)-1].Value)
		}
	}
	return all
}

// gaps says where a replay can follow the log and still lack what really happened.
func (t *trial) gaps() (all []string) {
	say := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	for i := range t.Pools {
		p, name := &t.Pools[i], t.s.Pools[i].Name
		_, drifted := t.Drifted[i]
		if !t.AtStart && !drifted && len(p.Increases) > 0 && evidence.Index(p.Renewals, p.Increases[0].At+1) == 0 {
			say("pool %s grows at %s from a size of %d that the log does not show being read from Azure; "+
				"if that had drifted before the log begins, the replay lacks the harm, so import a log that begins earlier",
				name, t.Clock(p.Increases[0].At), p.Increases[0].From)
		}
		if len(p.Deletes) == 0 && p.FailedDeletes > 1 {
			say("%d failed deletes in pool %s are left out: the log lacks the lines on which they begin; import it unfiltered",
				p.FailedDeletes, name)
		}
	}
	if silent := slices.DeleteFunc(t.restarts(), func(r restart) bool { return r.explained }); len(silent) > 0 {
		say("two causes fit the log equally: here %s planned, the first at %s, but a kill for lack of memory leaves no line either",
			prose.Count(len(silent), "restart")+prose.Plural(len(silent), " is", " are"), t.Clock(silent[0].at))
	}
	if from, until := t.LongestBlindness(); t.NamesPods && until-from >= 10*time.Minute {
		say("from %s to %s each iteration of the log ends before it looks at the pods, so more may have waited than do here",
			t.Clock(from), t.Clock(until))
	}
	if t.unfired > 0 {
		say("faults that the log shows, but no call of the replay hits, are left out: %d", t.unfired)
	}
	if t.Cut {
		say("only the first %d days of the log are used", evidence.MaxSpan/(24*time.Hour))
	}
	return append(all, t.demands.caveats...)
}
