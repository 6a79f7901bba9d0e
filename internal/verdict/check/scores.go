package check

import (
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Scores measure harm and cost, whoever caused them.
type Scores struct {
	VMsLost VMsLost `json:"vmsLost"`
	// PodMinutesPending and VMHours are rounded to two decimals.
	PodMinutesPending float64 `json:"podMinutesPending"`
	VMHours           float64 `json:"vmHours"`
	// MaxDrift is the widest gap between a believed size and Azure's capacity.
	MaxDrift int `json:"maxDrift"`
	Restarts int `json:"restarts"`
	// AzureCalls counts the autoscaler's reads, writes and polls.
	AzureCalls int `json:"azureCalls"`
}

// VMsLost counts the VMs that were removed while they ran pods, by who did it.
type VMsLost struct {
	Autoscaler int `json:"autoscaler"`
	Azure      int `json:"azure"`
	Outside    int `json:"outside"`
}

// Total counts them whoever removed them.
func (v VMsLost) Total() int { return v.Autoscaler + v.Azure + v.Outside }

// NamedScore is a score under the name that it has in a scenario's expect.
type NamedScore struct {
	Name  scenarios.Score
	Value float64
}

// Named returns every score, always in the same order.
func (s Scores) Named() []NamedScore {
	return []NamedScore{
		{scenarios.VMsLostToAutoscaler, float64(s.VMsLost.Autoscaler)},
		{scenarios.VMsLostToAzure, float64(s.VMsLost.Azure)},
		{scenarios.VMsLostToOutside, float64(s.VMsLost.Outside)},
		{scenarios.PodMinutesPending, s.PodMinutesPending},
		{scenarios.VMHours, s.VMHours},
		{scenarios.MaxDrift, float64(s.MaxDrift)},
		{scenarios.Restarts, float64(s.Restarts)},
		{scenarios.AzureCalls, float64(s.AzureCalls)},
	}
}

// Get returns one score by its name, or 0 if there is none of that name.
func (s Scores) Get(name scenarios.Score) float64 {
	for _, score := range s.Named() {
		if score.Name == name {
			return score.Value
		}
	}
	return 0
}

func score(h *history.History) Scores {
	return Scores{
		VMsLost:           vmsLost(h),
		PodMinutesPending: twoDecimals(podSecondsPending(h), 60),
		VMHours:           twoDecimals(vmSeconds(h), 3600),
		MaxDrift:          maxDrift(h),
		Restarts:          len(h.Exits),
		AzureCalls:        azureCalls(h),
	}
}

func twoDecimals(n, divisor int64) float64 { return float64((n*100+divisor/2)/divisor) / 100 }

func vmsLost(h *history.History) VMsLost {
	var by [history.Outside + 1]int
	for i := range h.Removals {
		by[h.Removals[i].By] += h.Removals[i].Busy
	}
	return VMsLost{Autoscaler: by[history.Autoscaler], Azure: by[history.Azure], Outside: by[history.Outside]}
}

func podSecondsPending(h *history.History) (sum int64) {
	for w := range h.Workloads {
		demand, until := h.Workloads[w].Demand, h.End
		for i := len(demand) - 1; i >= 0; i-- {
			sum += int64(demand[i].Pending) * int64((until-demand[i].At)/time.Second)
			until = demand[i].At
		}
	}
	return sum
}

func vmSeconds(h *history.History) (sum int64) {
	for p := range h.Pools {
		samples, until := h.Pools[p].Samples, h.End
		for i := len(samples) - 1; i >= 0; i-- {
			sum += int64(samples[i].VMs-samples[i].Parked) * int64((until-samples[i].At)/time.Second)
			until = samples[i].At
		}
	}
	return sum
}

func maxDrift(h *history.History) int {
	var widest int32
	for p := range h.Pools {
		for _, s := range h.Pools[p].Samples {
			if s.CurSize != history.NoSize {
				widest = max(widest, s.CurSize-s.Capacity, s.Capacity-s.CurSize)
			}
		}
	}
	// In a sample, a subtraction that lands on -1 looks like no size at all.
	for i := range h.Sizes {
		if c := &h.Sizes[i]; c.To == history.NoSize && c.Reason == history.SizeAfterDelete {
			widest = max(widest, h.StateAt(c.Pool, c.At).Capacity-history.NoSize)
		}
	}
	return int(widest)
}

func azureCalls(h *history.History) int {
	n := h.Reads.ListScaleSets + h.Reads.GetScaleSet + h.Reads.ListVMs + h.Reads.Polls
	for i := range h.Calls {
		if h.Calls[i].By == history.Autoscaler {
			n++
		}
	}
	return n
}
