package replay

import (
	"cmp"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// newHistory returns a history with all that is known before the run.
func newHistory(e *sim.Engine, s *scenarios.Scenario, settings *release.Settings) *history.History {
	h := history.New(e)
	h.ProvisionTime, h.LongestBackoff = settings.Flags.MaxProvisionTime, settings.Flags.MaxBackoff
	h.ScanInterval, h.ScaleUpTime = settings.Flags.ScanInterval, scaleUpTime(s)
	h.RegisterTime = s.Kubernetes.RegisterTime.Max
	h.Pools = make([]history.Pool, len(s.Pools))
	for i, p := range s.Pools {
		h.Pools[i] = history.Pool{Name: p.Name, Min: p.Min, Max: p.Max, VMSize: p.VMSize, Deallocates: p.Deallocates()}
		h.Pools[i].HourlyCost = s.HourlyCost(&p)
		if p.GPUs > 0 {
			h.Pools[i].GPUTime = p.GPUTime
		}
	}
	h.Faults = make([]history.Fault, len(s.Faults))
	for i := range s.Faults {
		f := &s.Faults[i]
		h.Faults[i] = history.Fault{
			Name: f.Name, Summary: summary(f), Pool: history.NoPool, From: f.From, Until: cmp.Or(f.Until, sim.Never),
		}
		if f.Name == "" {
			h.Faults[i].Name = "faults[" + strconv.Itoa(i) + "]"
		}
		if f.Pool != "" {
			h.Faults[i].Pool = s.PoolIndex(f.Pool)
		}
	}
	return h
}

// scaleUpTime is for a pod that has to wait until a node has been drained and deleted,
// and until each of the other pools has had its iteration.
func scaleUpTime(s *scenarios.Scenario) time.Duration {
	const iteration, callsPerIteration, gpuPodAge = 10 * time.Second, 4, 30 * time.Second
	var termination time.Duration
	for i := range s.Workloads {
		termination = max(termination, s.Workloads[i].TerminationTime)
	}
	boot := s.Azure.CreateTime.Max
	if s.Deallocates() {
		boot = max(boot, s.Azure.StartTime.Max)
	}
	var gpus time.Duration
	for i := range s.Pools {
		if s.Pools[i].GPUs > 0 {
			gpus = max(gpus, gpuPodAge+s.Pools[i].GPUTime)
		}
	}
	iterations := time.Duration(1+len(s.Pools)) * (iteration + callsPerIteration*s.Azure.CallTime.Max)
	return termination + s.Azure.DeleteTime.Max + iterations + boot + s.Kubernetes.RegisterTime.Max + gpus
}
