package check

import (
	"math"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Scores measure harm and cost, whoever caused them.
type Scores struct {
	VMsLost VMsLost `json:"vmsLost"`
	// PodMinutesPending, VMHours and Cost are rounded to two decimals.
	PodMinutesPending float64 `json:"podMinutesPending"`
	// LongestWait is the longest that one pod was pending, in seconds.
	LongestWait int     `json:"longestWait"`
	VMHours     float64 `json:"vmHours"`
	// Cost is the VMs' running hours at their prices, or else core-hours.
	Cost float64 `json:"cost"`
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
		{scenarios.LongestWait, float64(s.LongestWait)},
		{scenarios.VMHours, s.VMHours},
		{scenarios.Cost, s.Cost},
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
	var running int64
	var cost float64
	for i := range h.Pools {
		seconds := vmSeconds(&h.Pools[i], h.End)
		running += seconds
		// the conversion keeps a CPU from fusing the two steps
		cost += float64(float64(seconds) * h.Pools[i].HourlyCost)
	}
	return Scores{
		VMsLost:           vmsLost(h),
		PodMinutesPending: twoDecimals(podSecondsPending(h), 60),
		LongestWait:       int(longestWait(h) / time.Second),
		VMHours:           twoDecimals(running, 3600),
		Cost:              math.Round(cost/36) / 100,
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

func longestWait(h *history.History) (longest time.Duration) {
	for i := range h.Waits {
		longest = max(longest, h.Waits[i].At-h.Waits[i].Since)
	}
	return longest
}

func vmSeconds(p *history.Pool, until time.Duration) (sum int64) {
	for i := len(p.Samples) - 1; i >= 0; i-- {
		s := &p.Samples[i]
		sum += int64(s.VMs-s.Parked) * int64((until-s.At)/time.Second)
		until = s.At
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
