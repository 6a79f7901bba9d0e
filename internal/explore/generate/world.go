package generate

import (
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// world draws how Azure and Kubernetes behave without faults.
func (d *drawer) world() {
	d.s.Azure.Client = oneOf(d, scenarios.SDK, scenarios.Instant)
	d.timing()
	d.startTime()
	if percent(d, 15) {
		d.limits()
	}
	if percent(d, 30) {
		d.undocumented()
	}
}

func (d *drawer) timing() {
	az, k := &d.s.Azure, &d.s.Kubernetes
	if percent(d, 30) {
		d.callTime()
	}
	if percent(d, 30) {
		az.CreateTime = d.timeRange(30*time.Second, time.Minute, 3*time.Minute, 5*time.Minute)
	}
	if percent(d, 30) {
		az.DeleteTime = d.timeRange(5*time.Second, 30*time.Second, 2*time.Minute, 4*time.Minute)
	}
	if percent(d, 15) {
		k.RegisterTime = d.timeRange(5*time.Second, time.Minute, 3*time.Minute)
	}
	if percent(d, 10) {
		k.GhostTime = oneOf(d, time.Minute, 10*time.Minute, 30*time.Minute)
	}
	if percent(d, 15) {
		k.TolerationTime = oneOf(d, 0, 30*time.Second, 15*time.Minute)
	}
}

func (d *drawer) callTime() {
	d.s.Azure.CallTime = d.timeRange(100*time.Millisecond, 500*time.Millisecond, 2*time.Second, 4*time.Second)
}

// limits draws a quota, a subnet or a budget of calls that the run may well use up.
func (d *drawer) limits() {
	az, vms, cores, spotCores := &d.s.Azure, 0, 0, 0
	for i := range d.s.Pools {
		p := &d.s.Pools[i]
		vms += p.VMs + p.FailedVMs
		if used := (p.VMs + p.FailedVMs) * int(p.Cores()); p.Spot {
			spotCores += used
		} else {
			cores += used
		}
	}
	switch d.IntN(3) {
	case 0:
		spare := 4 * d.IntN(4)
		az.QuotaCores, az.SpotQuotaCores, az.SpotSharesQuota = 0, 0, false
		if cores > 0 || spotCores == 0 {
			az.QuotaCores = cores + spare
		}
		if spotCores > 0 && percent(d, 20) {
			az.QuotaCores, az.SpotSharesQuota = cores+spotCores+spare, true
		} else if spotCores > 0 {
			az.SpotQuotaCores = spotCores + spare
		}
	case 1:
		az.SubnetAddresses = vms + d.IntN(4)
	default:
		t := &az.Throttling
		t.Enabled = true
		// No small cluster exhausts Azure's own figures, so one bucket has what others have left
		// of it: those in the subscription or, of reads and writes, those who share the identity.
		if percent(d, 70) {
			bucket := oneOf(d, &t.Lists, &t.Reads, &t.Writes, &t.Gets, &t.Puts, &t.Deletes,
				&t.Polls, &t.GetsPerSet, &t.PutsPerSet)
			*bucket = scenarios.Bucket{Size: oneOf(d, 10, 6, 4) * len(d.s.Pools), Every: oneOf(d, 0, 2*time.Minute)}
		}
	}
}

// undocumented changes some of what the model has had to assume about Azure.
func (d *drawer) undocumented() {
	az := &d.s.Azure
	d.Repeat(1, 3, func() {
		switch d.IntN(11) {
		case 0, 1:
			az.CapacityDrops = scenarios.OnAccept
		case 2:
			az.SurvivorsCount = false
		case 3:
			az.RejectUnknownIDs = true
		case 4:
			az.UnhealthyFirst = true
		case 5:
			az.DeletesMoveETag = false
		case 6:
			az.Preemption = oneOf(d, scenarios.PreemptByPut, scenarios.PreemptByAnyWrite)
			az.FinishPreempted = percent(d, 30)
		case 7:
			az.ForceDeleteTime = d.after(10*time.Second, 30*time.Second)
		case 8:
			az.PutRetryAfter = oneOf(d, 0, time.Minute)
		case 9:
			az.ListDelay = oneOf(d, 15*time.Second, time.Minute)
		default:
			az.PollRetryAfter = oneOf(d, 10*time.Second, time.Minute)
		}
	})
}
