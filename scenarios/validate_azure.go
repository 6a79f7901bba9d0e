package scenarios

import (
	"math"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

func (v *validator) azure(a *Azure) {
	v.timeRange("azure.createTime", a.CreateTime)
	v.timeRange("azure.deleteTime", a.DeleteTime)
	v.timeRange("azure.startTime", a.StartTime)
	v.timeRange("azure.callTime", a.CallTime)
	oneOf(v, "azure.client", a.Client, clients)
	oneOf(v, "azure.capacityDrops", a.CapacityDrops, capacityDrops)
	v.count("azure.quotaCores", a.QuotaCores, math.MaxInt32)
	v.count("azure.spotQuotaCores", a.SpotQuotaCores, math.MaxInt32)
	v.count("azure.subnetAddresses", a.SubnetAddresses, math.MaxInt32)
	v.count("azure.pageSize", a.PageSize, math.MaxInt32)
	oneOf(v, "azure.preemption", a.Preemption, preemptions)
	v.retryAfter("azure.putRetryAfter", a.PutRetryAfter)
	v.retryAfter("azure.pollRetryAfter", a.PollRetryAfter)
	v.time("azure.listDelay", a.ListDelay, maxTime)
	if a.ForceDeleteTime != nil {
		v.timeRange("azure.forceDeleteTime", *a.ForceDeleteTime)
	}
	t := &a.Throttling
	v.bucket("reads", t.Reads)
	v.bucket("writes", t.Writes)
	v.bucket("lists", t.Lists)
	v.bucket("gets", t.Gets)
	v.bucket("puts", t.Puts)
	v.bucket("deletes", t.Deletes)
	v.bucket("polls", t.Polls)
	v.bucket("getsPerSet", t.GetsPerSet)
	v.bucket("putsPerSet", t.PutsPerSet)
}

func (v *validator) bucket(name string, b Bucket) {
	if b == (Bucket{}) {
		return
	}
	key := "azure.throttling." + name
	if b.Size == 0 {
		v.fail(key, "size is missing").given(key + ".size")
	}
	v.count(key+".size", b.Size, math.MaxInt32)
	v.count(key+".refill", b.Refill, math.MaxInt32)
	v.time(key+".every", b.Every, maxTime)
}

func (v *validator) retryAfter(key string, d time.Duration) {
	if v.time(key, d, maxTime); d%time.Second > 0 {
		v.fail(key, "%s is not whole seconds, as a Retry-After is", units.FormatDuration(d))
	}
}

func (v *validator) pool(p *Pool) {
	v.count("min", p.Min, maxPoolSize)
	v.count("max", p.Max, maxPoolSize)
	if p.Min > p.Max && p.Max >= 0 {
		v.fail("min", "min %d is above max %d", p.Min, p.Max).given("max")
	}
	v.count("vms", p.VMs, maxPoolSize)
	v.count("failedVMs", p.FailedVMs, maxPoolSize)
	v.node(p)
	v.scaleDownMode(p)
	oneOf(v, "evictionPolicy", p.EvictionPolicy, evictionPolicies)
	oneOf(v, "scaleInPolicy", p.ScaleInPolicy, scaleInPolicies)
	if p.ExpanderPriority < math.MinInt32 || p.ExpanderPriority > math.MaxInt32 {
		v.fail("expanderPriority", "%d is past the limit of 32 bits", p.ExpanderPriority)
	}
	v.zones(p.Zones)
}

func (v *validator) zones(zones []int) {
	for i, zone := range zones {
		if zone < 1 || zone > MaxZone || slices.Contains(zones[:i], zone) {
			v.fail("zones", "zones are numbers from 1 to %d, each listed once", MaxZone)
			return
		}
	}
}
