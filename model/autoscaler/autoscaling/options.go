package autoscaling

import (
	"math"
	"math/bits"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Options follows upstream's NodeGroupAutoscalingOptions: the flags that a scale set's tags can override.
type Options struct {
	UtilizationThreshold, GPUUtilizationThreshold release.Decimal
	UnneededTime, UnreadyTime                     time.Duration
}

// OptionsOf returns those of a group with these tags.
func OptionsOf(f *release.Flags, tags *scenarios.TemplateTags) Options {
	o := Options{f.UtilizationThreshold, f.GPUUtilizationThreshold, f.UnneededTime, f.UnreadyTime}
	if t := tags.UtilizationThreshold; t != nil {
		o.UtilizationThreshold = release.Decimal(math.Round(*t * float64(release.One)))
	}
	if t := tags.GPUUtilizationThreshold; t != nil {
		o.GPUUtilizationThreshold = release.Decimal(math.Round(*t * float64(release.One)))
	}
	if tags.UnneededTime != nil {
		o.UnneededTime = *tags.UnneededTime
	}
	if tags.UnreadyTime != nil {
		o.UnreadyTime = *tags.UnreadyTime
	}
	return o
}

// Utilization is what a node's pods request of one resource, and the share at which that keeps the node.
type Utilization struct {
	Requested, Allocatable int64
	Threshold              release.Decimal
}

// Utilizations follows utilization.Calculate. A node with GPUs is judged by those alone, and any
// other by CPU and memory.
func Utilizations(
	s *release.Settings, o *Options, pool *kubeapi.Pool, n *kubeapi.Node, scheduled kubeapi.Resources,
) [2]Utilization {
	used, size := n.Used.Plus(1, scheduled), pool.AllocatableOn(n)
	hasGPUs := size.GPUs > 0
	if len(pool.Labels) > 0 && !hasGPUs {
		_, hasGPUs = pool.Labels[s.GPULabel()]
	}
	if s.Flags.IgnoreDaemonSets {
		size = size.Minus(1, pool.DaemonSetsOn(n))
	} else {
		used = used.Plus(1, pool.DaemonSetsOn(n))
	}
	if hasGPUs {
		gpu := Utilization{used.GPUs, size.GPUs, o.GPUUtilizationThreshold}
		return [...]Utilization{gpu, gpu}
	}
	return [...]Utilization{
		{used.CPU, size.CPU, o.UtilizationThreshold}, {used.Memory, size.Memory, o.UtilizationThreshold},
	}
}

// IsLow reports whether the utilization is below its threshold, or with orEqual at it.
func (u Utilization) IsLow(orEqual bool) bool {
	if u.Allocatable <= 0 {
		u.Requested, u.Allocatable = 0, 1
	}
	usedHigh, usedLow := bits.Mul64(uint64(u.Requested), uint64(release.One))
	mostHigh, mostLow := bits.Mul64(uint64(u.Allocatable), uint64(u.Threshold))
	return usedHigh < mostHigh || usedHigh == mostHigh && (usedLow < mostLow || usedLow == mostLow && orEqual)
}
