package fit

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	// timedOut is a little less than any release waits for an operation.
	timedOut  = 15*time.Minute - 5*time.Second
	maxFaults = 500
)

// An outcome is how a call ended. The zero outcome is no fault.
type outcome struct {
	effect        scenarios.Effect
	after         time.Duration
	status, count int
	code          string
}

// A streak is consecutive calls with the same outcome.
type streak struct {
	outcome
	first, last time.Duration
	calls       int
}

func (t *trial) proposeFaults() {
	t.wrongReads = map[question]bool{}
	t.proposeOutages()
	t.readFaults(scenarios.ListScaleSets, history.NoPool, t.listFailures())
	var limited []history.Limit
	for _, l := range t.limits() {
		if t.proposeLimit(l) {
			limited = append(limited, l.kind)
		}
	}
	for i := range t.Pools {
		p := &t.Pools[i]
		t.proposeMissing(i)
		t.proposeWrongReads(i)
		t.readFaults(scenarios.GetScaleSet, i, t.streaksOfFailures(p.GetFailures))
		t.readFaults(scenarios.ListVMs, i, t.streaksOfFailures(p.ListFailures))
		t.writeFaults(scenarios.SetCapacity, i, t.streaks(p.Puts, t.s.Azure.CreateTime.Max, func(j int, o *outcome) {
			if c := &p.Puts[j]; c.Ending == evidence.Refused && slices.Contains(limited, c.Limit) {
				*o = outcome{}
			} else if c.Limit == history.CoreQuota || c.Limit == history.SpotQuota {
				o.code = "QuotaExceeded" // Azure's own code does not say what it is
			} else {
				t.refinePut(i, j, o)
			}
		}))
		for _, api := range []scenarios.API{scenarios.DeleteInstances, scenarios.Deallocate} {
			calls := slices.DeleteFunc(slices.Clone(p.Deletes), func(c evidence.Call) bool {
				return c.Parks != (api == scenarios.Deallocate)
			})
			t.writeFaults(api, i, t.streaks(calls, t.s.Azure.DeleteTime.Max, func(j int, o *outcome) { t.refineDelete(calls[j:], o) }))
		}
		t.writeFaults(scenarios.Start, i, t.streaks(p.Starts, t.s.Azure.StartTime.Max, func(int, *outcome) {}))
	}
}

func (t *trial) streaks(calls []evidence.Call, usual time.Duration, refine func(int, *outcome)) (streaks []streak) {
	slow := usual + 2*time.Second
	noisy := isNoisy(durations(calls))
	if noisy {
		slow = 3 * usual
	}
	for i, c := range calls {
		var o outcome
		n := len(streaks)
		switch watched := t.WatchedUntil(c.At) - c.At; {
		case c.Ending == evidence.Refused:
			o = outcome{effect: scenarios.Reject, status: c.Status, code: c.Code}
		case c.Ending == evidence.Failed && c.Took >= timedOut && c.Code == "":
			o.effect = scenarios.Hang
		case c.Ending == evidence.Failed:
			o = outcome{effect: scenarios.Fail, after: c.Took, code: c.Code}
		case c.Ending == evidence.Succeeded && c.Took > slow:
			o = outcome{effect: scenarios.Slow, after: c.Took}
		case c.Ending == evidence.Succeeded:
		case t.polls && endedBy(calls[i:]) > 0:
			o.effect = scenarios.Fail
		case watched <= 2*slow || n > 0 && watched <= streaks[n-1].after:
			continue // it may have met anything
		default:
			o.effect = scenarios.Hang
		}
		if o.code == azureapi.CodePollingTimeout {
			o = outcome{effect: scenarios.Hang}
		}
		if refine(i, &o); n > 0 && streaks[n-1].like(o, noisy) {
			streaks[n-1].last, streaks[n-1].calls = c.At, streaks[n-1].calls+1
		} else {
			streaks = append(streaks, streak{o, c.At, c.At, 1})
		}
	}
	return streaks
}

func (o outcome) like(other outcome, noisy bool) bool {
	if off := (o.after - other.after).Abs(); off <= max(time.Second, o.after/10) || noisy && off <= o.after {
		other.after = o.after
	}
	return o == other
}

// refinePut asks of a PUT that succeeded whether all its VMs got nodes.
func (t *trial) refinePut(pool, put int, o *outcome) {
	p := &t.Pools[pool]
	at := p.Puts[put].At
	if o.effect != "" {
		return
	}
	// They did not, if as many are still missing long after.
	before, after := t.LoopAt(at)-1, t.LoopAt(at+t.s.Azure.CreateTime.Max+t.s.Kubernetes.RegisterTime.Max+t.Period())
	if after >= len(t.Loops) || t.Loops[after].Unregistered == 0 {
		return
	}
	missing, asked := t.Loops[after].Unregistered, p.AskedAt(at)
	likely := missing
	if before >= 0 {
		likely -= t.Loops[before].Unregistered
	}
	if next, _ := slices.BinarySearch(t.GrowTimes, at+sameLoop); likely < 0 ||
		next < len(t.GrowTimes) && t.GrowTimes[next] < t.Loops[after].At {
		likely = 0
	}
	if limit := at + t.settings.Flags.MaxProvisionTime; likely == 0 {
		for _, removal := range evidence.Between(p.Absent, limit, limit+2*t.Period()) {
			likely = removal.Value
		}
	}
	if n := pick(t, question{"never register", pool, at}, min(likely, asked), 0, asked, min(missing, asked), 1, 2, 3); n > 0 {
		if o.effect = scenarios.NeverRegister; n < asked {
			o.count = n
		}
	}
}

// endedBy returns a time by which the first of some deletes had failed, as its VMs are deleted
// again before the log has its end. It is 0 if they are not.
func endedBy(calls []evidence.Call) time.Duration {
	c := calls[0]
	for _, next := range calls[1:min(len(calls), 20)] {
		isOpen := c.Ending == evidence.Unseen && next.At < c.At+time.Minute ||
			c.Ending == evidence.Failed && next.At < c.At+c.Took
		if isOpen && c.VMs > 0 && next.Highest == c.Highest && next.At-c.At > 2*time.Second {
			return second(next.At-c.At) / 2
		}
	}
	return 0
}

// refineDelete sees that a delete failed only in part if the next one names fewer VMs.
func (t *trial) refineDelete(calls []evidence.Call, o *outcome) {
	if o.effect != scenarios.Fail {
		return
	}
	c := calls[0]
	if early := second(endedBy(calls)); t.polls && early > 0 {
		o.after = early
	}
	if len(calls) > 1 && calls[1].VMs < c.VMs && calls[1].At >= c.At+c.Took &&
		calls[1].At < c.At+c.Took+evidence.RefreshPeriod {
		o.count = calls[1].VMs
	}
}

// writeFaults puts the ends of each window half-way between the calls that it
// touched and those that it did not.
func (t *trial) writeFaults(api scenarios.API, pool int, streaks []streak) {
	for i, s := range streaks {
		if s.effect == "" {
			continue
		}
		f := s.fault(api)
		if i > 0 {
			f.From = second((streaks[i-1].last + s.first + time.Second) / 2)
			f.From = min(f.From, second(s.first))
		}
		if i+1 < len(streaks) {
			next := streaks[i+1].first
			if f.Until = second((s.last + next + time.Second) / 2); f.Until <= s.last {
				f.Until, f.Times = second(s.last)+time.Second, s.calls
			}
		}
		note := t.tell(s)
		if f.Until == 0 {
			note += " No later call shows its end."
		}
		if guess := t.proposeDetails(&f, pool, s); guess != "" {
			note += "\nGuess: " + guess + "."
		}
		t.addFault(f, pool, note)
	}
}

func (o outcome) fault(api scenarios.API) scenarios.Fault {
	f := scenarios.NewFault(api, o.effect)
	f.Code, f.Count = o.code, o.count
	if o.after > 0 {
		after := scenarios.Exactly(o.after)
		f.After = &after
	}
	if o.effect == scenarios.Reject {
		f.Status = &o.status
	}
	return f
}

// proposeDetails settles what no line shows: what a failure did in Azure. It says what it guessed.
func (t *trial) proposeDetails(f *scenarios.Fault, pool int, s streak) string {
	type detail = cause[func()]
	calls := fmt.Sprintf("the %s calls from %s on", f.API, t.Clock(s.first))
	leaves := func(l scenarios.Leaves, words string) detail { return detail{func() { f.Leaves = l }, words} }
	unseen := leaves(scenarios.LeavesUnseen, "Azure did not list the VMs of "+calls+" as Deleting")
	var options []detail
	switch put := f.API == scenarios.SetCapacity; {
	case f.Effect == scenarios.Reject:
		lost := detail{func() { f.Effect = scenarios.LostReply }, "Azure carried out " + calls + " all the same"}
		if options = []detail{leaves("", calls+" changed nothing")}; s.status < 400 || s.status >= 500 {
			options = append(options, lost)
			if calls := evidence.Between(t.Pools[pool].Deletes, s.first, s.last+1); !put &&
				len(calls) > 0 && t.untilLoss(calls[0]) > 0 {
				slices.Reverse(options)
			}
		}
	case put && f.Effect == scenarios.Fail:
		if *f.After == t.s.Azure.CreateTime {
			f.After = nil
		}
		options = []detail{
			leaves("", "all new VMs of "+calls+" failed"), leaves(scenarios.LeavesNothing, calls+" left no VMs behind"),
			leaves(scenarios.LeavesRunning, "the new VMs of "+calls+" ran all the same"),
			leaves(scenarios.LeavesCapacity, calls+" raised the capacity, but left no VMs"),
		}
		for n := 1; n < min(10, t.Pools[pool].AskedAt(s.first)); n++ {
			options = append(options, detail{func() { f.Count = n }, "only some new VMs of " + calls + " failed"})
		}
	case f.API == scenarios.DeleteInstances:
		options = []detail{leaves("", "Azure listed the VMs of "+calls+" as Deleting"), unseen}
		if f.Effect == scenarios.Fail {
			options = append(options, leaves(scenarios.LeavesStopped, calls+" left their VMs stopped"))
		}
	case f.Effect == scenarios.NeverRegister:
		return "their VMs ran, but got no nodes"
	default:
		return ""
	}
	taken := pickCause(t, question{"detail of " + string(f.API), pool, s.first}, options...)
	if taken.value(); len(options) == 1 {
		return ""
	}
	return taken.words
}

func (t *trial) tell(s streak) string {
	if s.calls == 1 {
		return fmt.Sprintf("From the log: one call, at %s.", t.Clock(s.first))
	}
	return fmt.Sprintf("From the log: %d calls, from %s to %s.", s.calls, t.Clock(s.first), t.Clock(s.last))
}

func (t *trial) addFault(f scenarios.Fault, pool int, note string) {
	n := len(t.s.Faults)
	if n >= maxFaults {
		return
	}
	if pool != history.NoPool && len(t.Pools) > 1 {
		f.Pool = t.s.Pools[pool].Name
	}
	f.Name = string(f.API) + "-" + strconv.Itoa(n+1)
	t.s.Faults, t.notes["faults."+f.Name] = append(t.s.Faults, f), note
}

// dropUnfired leaves the run as it is, and keeps a comparison from saying that it tested nothing.
func (t *trial) dropUnfired() {
	t.complexity += faultCost * len(t.s.Faults)
	var fired []scenarios.Fault
	for i, f := range t.s.Faults {
		if t.run.Faults[i].Fired > 0 {
			fired = append(fired, f)
		} else {
			delete(t.notes, "faults."+f.Name)
		}
	}
	t.s.Faults, t.unfired = fired, len(t.s.Faults)-len(fired)
}
