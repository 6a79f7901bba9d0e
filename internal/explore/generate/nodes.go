package generate

import (
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/scenarios/vmsize"
)

// team is the key of the one label and the one taint that are drawn.
const team = "team"

// DrawNodes gives a pool's nodes what real ones have: a size, of which some is reserved,
// labels, taints, zones or GPUs. Its tags tell the autoscaler of those only at times.
func DrawNodes(src Source, p *scenarios.Pool) {
	if percent(src, 70) {
		machine(src, p)
	}
	if percent(src, 40) {
		put(&p.Labels, team, p.Name)
		if percent(src, 50) {
			put(&p.Tags, scenarios.LabelTag(team), p.Name)
		}
	}
	if percent(src, 25) {
		effect := oneOf(src, scenarios.NoSchedule, scenarios.NoSchedule, scenarios.NoExecute,
			scenarios.PreferNoSchedule)
		p.Taints = []scenarios.Taint{{Key: team, Value: p.Name, Effect: effect}}
		if percent(src, 50) {
			name, value := scenarios.TaintTag(p.Taints[0])
			put(&p.Tags, name, value)
		}
	}
	if percent(src, 35) {
		p.Zones = oneOf(src, scenarios.Zones{1, 2, 3}, scenarios.Zones{1, 2}, scenarios.Zones{1}, scenarios.Zones{2})
	}
	if percent(src, 10) {
		p.MaxPods = oneOf(src, 30, 3)
	}
	if percent(src, 10) {
		put(&p.Tags, scenarios.OptionTag("scaledownunneededtime"), oneOf(src, "1m", "20m"))
	}
	if percent(src, 10) {
		put(&p.Tags, scenarios.OptionTag("scaledownutilizationthreshold"), oneOf(src, "0.8", "0.2"))
	}
}

func machine(src Source, p *scenarios.Pool) {
	size, _ := vmsize.Lookup(oneOf(src, "Standard_D4s_v3", "Standard_D4s_v3", "Standard_D8s_v3", "Standard_NC4as_T4_v3"))
	p.VMSize, p.GPUs = size.Name, int(size.GPUs)
	p.CPU, p.Memory = scenarios.MilliCPU(size.CPUs*1000), scenarios.Bytes(size.Memory)
	if percent(src, 60) {
		p.CPU, p.Memory = p.CPU-140, p.Memory-3<<30
	}
	if percent(src, 10) {
		put(&p.Tags, scenarios.ResourceTag("cpu"), oneOf(src, "3860m", "2"))
	}
	if p.GPUs == 0 {
		return
	}
	p.GPUTime = oneOf(src, 0, time.Minute, 5*time.Minute)
	if percent(src, 70) {
		put(&p.Labels, release.GPULabel, "nvidia")
		put(&p.Labels, release.LegacyGPULabel, "nvidia")
	}
}

func put(m *map[string]string, key, value string) {
	if *m == nil {
		*m = map[string]string{}
	}
	(*m)[key] = value
}
