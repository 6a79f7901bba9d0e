package generate

import (
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

func (d *drawer) faults() {
	if len(d.kinds.faults) == 0 || !percent(d, 85) {
		return
	}
	apis := randomSubset(d, d.kinds.faults)
	d.Repeat(1, oneOf(d, 1, 2, maxFaults), func() {
		k := weighted(d, apis, apiWeight)
		effect := weighted(d, k.effects, effectWeight)
		var from time.Duration
		if percent(d, 45) {
			from = d.moment()
		}
		d.s.Faults = append(d.s.Faults, d.fault(k.api, effect, from))
	})
}

// apiWeight favours the writes, which have the most ways to go wrong.
func apiWeight(k apiFaults) int {
	if k.api.IsWrite() {
		return 6
	}
	return 1
}

// effectWeight favours a failed operation, which has the most fields.
func effectWeight(e scenarios.Effect) int {
	if e == scenarios.Fail {
		return 6
	}
	return 1
}

const longestFault = 20 * time.Minute

func (d *drawer) fault(api scenarios.API, effect scenarios.Effect, from time.Duration) scenarios.Fault {
	f := scenarios.NewFault(api, effect)
	f.From = from
	f.Until = f.From + oneOf(d, longestFault, 12*time.Minute, 5*time.Minute, 2*time.Minute, 30*time.Second)
	if api == scenarios.KubernetesAPI {
		d.outage(&f)
	} else {
		d.azureFault(&f)
	}
	if f.Until > 0 {
		d.mark(f.Until)
	}
	return f
}

// outage cuts the link for a time around those of the lease, or at each scale operation.
func (d *drawer) outage(f *scenarios.Fault) {
	if slices.ContainsFunc(d.s.Workloads, hasLoad) && percent(d, 50) {
		f.Client = scenarios.PodAutoscalerClient
	}
	lasts := d.timeRange(5*time.Second, 10*time.Second, 30*time.Second, 3*time.Minute, 20*time.Minute)
	if !percent(d, 40) {
		f.Until = f.From + lasts.Max
		return
	}
	f.Trigger, f.Lasts = scenarios.OnScaleOperation, lasts
	f.After = d.after(0, 10*time.Second, time.Minute)
}

func (d *drawer) azureFault(f *scenarios.Fault) {
	p, name := d.pool()
	// A list of scale sets fails as a whole, but can lie about one of them.
	ofOnePool := f.API != scenarios.ListScaleSets || f.Effect == scenarios.Wrong || f.Effect == scenarios.Missing
	if ofOnePool && percent(d, 50) {
		f.Pool = name
	}
	if f.API == scenarios.SetCapacity && f.Pool != "" && percent(d, 30) {
		f.Until = 0 // one pool never grows again, and pods must find another
	}
	if percent(d, 15) {
		f.Times = between(d, 1, 3)
	}
	if percent(d, 15) {
		f.Probability = oneOf(d, scenarios.Always/2, scenarios.Always/10*9, scenarios.Always/5)
	}

	switch f.Effect {
	case scenarios.Reject:
		d.refusal(f)
	case scenarios.Fail:
		d.failure(f, p)
	case scenarios.NeverRegister:
		f.Count = oneOf(d, 0, 0, 1, 2)
	case scenarios.Slow:
		f.After = d.after(20*time.Second, 2*time.Minute, 5*time.Minute, 20*time.Minute, 35*time.Minute)
	case scenarios.Stale:
		f.After = d.after(10*time.Second, time.Minute, 5*time.Minute)
	case scenarios.Preempt:
		f.After = d.after(5*time.Second, 30*time.Second)
	case scenarios.Wrong:
		f.Capacity = d.IntN(p.Max + 1)
	}
}

func (d *drawer) after(times ...time.Duration) *scenarios.Range {
	r := d.timeRange(times...)
	return &r
}

// refusal draws an error from each class that a client or provider tells apart.
func (d *drawer) refusal(f *scenarios.Fault) {
	type reply struct {
		status int
		code   string
	}
	r := oneOf(d, reply{500, "InternalServerError"}, reply{429, "TooManyRequests"}, reply{429, "TooManyRequests"},
		reply{403, "AuthorizationFailed"}, reply{404, "ResourceNotFound"}, reply{409, "OperationNotAllowed"}, reply{0, ""})
	f.Status, f.Code = &r.status, r.code
	if r.status == 429 {
		f.RetryAfter = oneOf(d, 0, 10*time.Second, 2*time.Minute, 6*time.Minute)
	}
}

// failure draws when an operation fails, which VMs it fails for, and what it leaves.
func (d *drawer) failure(f *scenarios.Fault, p *scenarios.Pool) {
	if percent(d, 75) {
		f.After = d.after(5*time.Second, 5*time.Second, 15*time.Second, 40*time.Second, 2*time.Minute)
	}
	if f.API == scenarios.SetCapacity {
		f.Leaves = oneOf(d, "", "", "", scenarios.LeavesNothing, scenarios.LeavesSurvivors,
			scenarios.LeavesRunning, scenarios.LeavesCapacity)
		if f.Leaves != scenarios.LeavesSurvivors {
			f.Count = oneOf(d, 0, 0, 1, 2)
		}
		return
	}
	if f.API != scenarios.DeleteInstances {
		return
	}
	f.Leaves = oneOf(d, "", scenarios.LeavesUnseen, scenarios.LeavesStopped)
	if n := p.VMs + p.FailedVMs; n > 0 && percent(d, 15) {
		f.IDs = []int32{int32(d.IntN(n))}
	}
}
