package autoscaler

import (
	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/autoscaling"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// optionsOf returns a pool's options. Only a scale set has tags.
func optionsOf(s *scenarios.Scenario, f *release.Flags, pool int) autoscaling.Options {
	var tags scenarios.TemplateTags
	if s.Autoscaler.Provider == scenarios.VMSS {
		tags = s.Pools[pool].TemplateTags()
	}
	return autoscaling.OptionsOf(f, &tags)
}

// DescribeScaleDown tells the history what the settings promise of each pool's empty nodes.
func DescribeScaleDown(h *history.History, s *scenarios.Scenario, settings *release.Settings, shapes *kubeapi.Shapes) {
	f := &settings.Flags
	delay := max(f.UnremovableRecheck, f.DelayAfterAdd, f.DelayAfterDelete, f.DelayAfterFailure)
	deletion := s.Azure.DeleteTime.Max + 2*f.ScanInterval
	h.ScaleDown = history.ScaleDownSettings{
		Off: !f.ScaleDownEnabled, KeepsUnready: !f.UnreadyEnabled,
		HasClusterMinimum: f.CoresTotal.Min > 0 || f.MemoryTotal.Min > 0 || f.GPUTotal.HasMinimum(),
		UnregisteredWait:  f.MaxProvisionTime + deletion,
		DelayAfterAdd:     f.DelayAfterAdd, DelayAfterDelete: f.DelayAfterDelete,
	}
	for i := range h.Pools {
		options, pool := optionsOf(s, f, i), &shapes.Pools[i]
		d := history.PoolScaleDown{
			Wait: max(options.UnneededTime, delay) + deletion, UnreadyWait: max(options.UnreadyTime, delay) + deletion,
		}
		for zone := range pool.Zones.All() {
			for _, u := range autoscaling.Utilizations(settings, &options, pool, &kubeapi.Node{Zone: zone}, kubeapi.Resources{}) {
				if !u.IsLow(settings.ThresholdIsUnneeded) {
					d.KeepsEmpty, d.DaemonSetShare = true, max(d.DaemonSetShare,
						int(100*u.Requested/max(u.Allocatable, 1)))
				}
			}
		}
		h.Pools[i].ScaleDown = d
	}
}
