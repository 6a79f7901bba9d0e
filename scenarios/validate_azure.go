package scenarios

import (
	"math"
	"slices"

	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

func (v *validator) azure(a *Azure) {
	v.timeRange("azure.createTime", a.CreateTime)
	v.timeRange("azure.deleteTime", a.DeleteTime)
	v.timeRange("azure.callTime", a.CallTime)
	oneOf(v, "azure.client", a.Client, clients)
	oneOf(v, "azure.capacityDrops", a.CapacityDrops, capacityDrops)
	v.count("azure.quotaCores", a.QuotaCores, math.MaxInt32)
	v.count("azure.subnetAddresses", a.SubnetAddresses, math.MaxInt32)
}

func (v *validator) pool(p *Pool) {
	v.count("min", p.Min, maxPoolSize)
	v.count("max", p.Max, maxPoolSize)
	if p.Min > p.Max && p.Max >= 0 {
		v.fail("min", "min %d is above max %d", p.Min, p.Max).given("max")
	}
	v.count("vms", p.VMs, maxPoolSize)
	v.count("failedVMs", p.FailedVMs, maxPoolSize)
	v.resources(p.CPU, p.Memory)
	if p.CPU == 0 {
		v.fail("cpu", "must be above 0")
	}
	if p.Memory >= 0 && p.Memory < minMemory {
		v.fail("memory", "%s bytes is too little for a node; give a unit, as in 16Gi", units.FormatBytes(int64(p.Memory)))
	}
	if v.count("maxPods", p.MaxPods, maxPodsOnNode); p.MaxPods == 0 {
		v.fail("maxPods", "must be above 0")
	}
	oneOf(v, "evictionPolicy", p.EvictionPolicy, evictionPolicies)
	oneOf(v, "scaleInPolicy", p.ScaleInPolicy, scaleInPolicies)
	if p.ExpanderPriority < math.MinInt32 || p.ExpanderPriority > math.MaxInt32 {
		v.fail("expanderPriority", "%d is past the limit of 32 bits", p.ExpanderPriority)
	}
	for i, zone := range p.Zones {
		if zone < 1 || zone > maxZones || slices.Contains(p.Zones[:i], zone) {
			v.fail("zones", "zones are numbers from 1 to %d, each listed once", maxZones)
			break
		}
	}
}
