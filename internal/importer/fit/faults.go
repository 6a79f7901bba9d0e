package fit

import (
	"fmt"
	"slices"
	"strconv"
	"time"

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

func (t *trial) chooseFaults() {
	t.readFaults(scenarios.ListScaleSets, history.NoPool, t.listFailures())
	for i := range t.pools {
		p := &t.pools[i]
		t.readFaults(scenarios.ListVMs, i, streaksOfFailures(p.listFailures))
		t.writeFaults(scenarios.SetCapacity, i, t.streaks(p.puts, t.s.Azure.CreateTime.Max, func(j int, o *outcome) { t.refinePut(i, j, o) }))
		t.writeFaults(scenarios.DeleteInstances, i, t.streaks(p.deletes, t.s.Azure.DeleteTime.Max, func(j int, o *outcome) { refineDelete(p.deletes[j:], o) }))
	}
}

func (t *trial) streaks(calls []call, usual time.Duration, refine func(int, *outcome)) (streaks []streak) {
	slow := usual + 2*time.Second
	noisy := isNoisy(durations(calls))
	if noisy {
		slow = 3 * usual
	}
	for i, c := range calls {
		var o outcome
		n := len(streaks)
		switch watched := t.watchedUntil(c.at) - c.at; {
		case c.ending == refused:
			o = outcome{effect: scenarios.Reject, status: c.status, code: c.code}
		case c.ending == failed && c.took >= timedOut && c.code == "":
			o.effect = scenarios.Hang
		case c.ending == failed:
			o = outcome{effect: scenarios.Fail, after: c.took, code: c.code}
		case c.ending == succeeded && c.took > slow:
			o = outcome{effect: scenarios.Slow, after: c.took}
		case c.ending == succeeded:
		case watched <= 2*slow || n > 0 && watched <= streaks[n-1].after:
			continue // it may have met anything
		default:
			o.effect = scenarios.Hang
		}
		if o.code == azureapi.CodePollingTimeout {
			o = outcome{effect: scenarios.Hang}
		}
		if refine(i, &o); n > 0 && streaks[n-1].like(o, noisy) {
			streaks[n-1].last, streaks[n-1].calls = c.at, streaks[n-1].calls+1
		} else {
			streaks = append(streaks, streak{o, c.at, c.at, 1})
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
	p := &t.pools[pool]
	at := p.puts[put].at
	if o.effect != "" {
		return
	}
	// They did not, if as many are still missing long after.
	before, after := t.loopAt(at)-1, t.loopAt(at+t.s.Azure.CreateTime.Max+t.s.Kubernetes.RegisterTime.Max+t.period())
	if after >= len(t.loops) || t.loops[after].unregistered == 0 {
		return
	}
	missing, asked := t.loops[after].unregistered, p.askedAt(at)
	likely := missing
	if before >= 0 {
		likely -= t.loops[before].unregistered
	}
	if next, _ := slices.BinarySearch(t.growTimes, at+sameLoop); likely < 0 || next < len(t.growTimes) && t.growTimes[next] < t.loops[after].at {
		likely = 0
	}
	if limit := at + t.settings.Flags.MaxProvisionTime; likely == 0 {
		for _, removal := range between(p.absent, limit, limit+2*t.period()) {
			likely = removal.Count
		}
	}
	if n := pick(t, question{"never register", pool, at}, min(likely, asked), 0, asked, min(missing, asked), 1, 2, 3); n > 0 {
		if o.effect = scenarios.NeverRegister; n < asked {
			o.count = n
		}
	}
}

// askedAt returns how many VMs the scale-up of an instant asked for.
func (p *poolActivity) askedAt(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(p.increases, at+1, func(g increase, at time.Duration) int {
		return int(max(-1, min(g.at-at, 1)))
	})
	if i == 0 {
		return 1
	}
	return max(1, p.increases[i-1].to-p.increases[i-1].from)
}

// refineDelete sees that a delete failed only in part if the next one names fewer VMs.
func refineDelete(calls []call, o *outcome) {
	if c := calls[0]; o.effect == scenarios.Fail && len(calls) > 1 && calls[1].vms < c.vms && calls[1].at >= c.at+c.took && calls[1].at < c.at+c.took+refreshPeriod {
		o.count = calls[1].vms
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
		guess := t.chooseDetails(&f, pool, s)
		t.addFault(f, pool, s, guess)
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

// chooseDetails settles what no line shows: what a failure did in Azure. It says what it guessed.
func (t *trial) chooseDetails(f *scenarios.Fault, pool int, s streak) string {
	q := question{"detail of " + string(f.API), pool, s.first}
	switch put := f.API == scenarios.SetCapacity; {
	case f.Effect == scenarios.Reject:
		if f.Effect = pick(t, q, scenarios.Reject, scenarios.LostReply); f.Effect == scenarios.LostReply {
			return "Azure carried them out all the same"
		}
	case put && f.Effect == scenarios.Fail:
		if *f.After == t.s.Azure.CreateTime {
			f.After = nil
		}
		const nothing = -1
		options := []int{0, nothing}
		for n := 1; n < t.pools[pool].askedAt(s.first); n++ {
			options = append(options, n)
		}
		switch n := pick(t, q, options...); n {
		case nothing:
			f.Leaves = scenarios.LeavesNothing
			return "they left no VMs behind"
		case 0:
			return "all their new VMs failed"
		default:
			f.Count = n
			return "only some of their new VMs failed"
		}
	case !put && f.Effect == scenarios.Fail:
		f.Leaves = pick(t, q, "", scenarios.LeavesUnseen, scenarios.LeavesStopped)
	case !put:
		f.Leaves = pick(t, q, "", scenarios.LeavesUnseen)
	case f.Effect == scenarios.NeverRegister:
		return "their VMs ran, but got no nodes"
	}
	return map[scenarios.Leaves]string{
		scenarios.LeavesUnseen:  "Azure did not list the VMs as Deleting meanwhile",
		scenarios.LeavesStopped: "they left the VMs stopped",
	}[f.Leaves]
}

func (t *trial) addFault(f scenarios.Fault, pool int, s streak, guess string) {
	n := len(t.s.Faults)
	if n >= maxFaults {
		return
	}
	if pool != history.NoPool && len(t.pools) > 1 {
		f.Pool = t.s.Pools[pool].Name
	}
	f.Name = string(f.API) + "-" + strconv.Itoa(n+1)
	note := fmt.Sprintf("From the log: %d calls, from %s to %s.", s.calls, t.clock(s.first), t.clock(s.last))
	if s.calls == 1 {
		note = fmt.Sprintf("From the log: one call, at %s.", t.clock(s.first))
	}
	if f.Until == 0 {
		note += " No later call shows its end."
	}
	if guess != "" {
		note += "\nGuess: " + guess + "."
	}
	t.s.Faults, t.notes["faults."+f.Name] = append(t.s.Faults, f), note
}

// dropUnfired leaves the run as it is, and keeps a comparison from saying that it tested nothing.
func (t *trial) dropUnfired(run *history.History) {
	t.complexity += faultCost * len(t.s.Faults)
	var fired []scenarios.Fault
	for i, f := range t.s.Faults {
		if run.Faults[i].Fired > 0 {
			fired = append(fired, f)
		} else {
			delete(t.notes, "faults."+f.Name)
		}
	}
	t.s.Faults, t.unfired = fired, len(t.s.Faults)-len(fired)
}

func (t *trial) readFaults(api scenarios.API, pool int, streaks []streak) {
	for _, s := range streaks {
		f := s.fault(api)
		f.From, f.Until = second(s.first), second(s.last)+time.Second
		t.addFault(f, pool, s, "")
	}
}

// listFailures returns the failed reloads that no failed list of VMs explains.
func (e *evidence) listFailures() (streaks []streak) {
	var failures []history.Remark
	for _, r := range e.reloads {
		explained := func(p poolActivity) bool {
			return slices.ContainsFunc(between(p.listFailures, r.At-sameLoop, r.At+1), func(l history.Remark) bool { return l.Status == r.Status })
		}
		if r.Topic == history.ReloadFailed && !slices.ContainsFunc(e.pools, explained) {
			failures = append(failures, r)
		} else {
			streaks, failures = append(streaks, streaksOfFailures(failures)...), nil
		}
	}
	return append(streaks, streaksOfFailures(failures)...)
}

// streaksOfFailures joins failed reads, unless they are so far apart that one between them must have worked.
func streaksOfFailures(failures []history.Remark) (streaks []streak) {
	const longestSilence = 5*time.Minute + refreshPeriod
	for _, r := range failures {
		o := outcome{effect: scenarios.Reject, status: r.Status, code: r.Code}
		if n := len(streaks); n > 0 && streaks[n-1].outcome == o && r.At-streaks[n-1].last <= longestSilence {
			streaks[n-1].last, streaks[n-1].calls = r.At, streaks[n-1].calls+1
		} else {
			streaks = append(streaks, streak{o, r.At, r.At, 1})
		}
	}
	return streaks
}
