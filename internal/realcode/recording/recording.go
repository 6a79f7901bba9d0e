// Package recording is the format of a loop recording: one closed-loop run of
// the real autoscaler. It turns a recording's world into a scenario, and a
// history into what a recording would have shown.
//
// All times are whole seconds since the autoscaler started, rounded down.
package recording

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// Loop is a loop recording.
type Loop struct {
	Release string `json:"release"`
	Name    string `json:"name"`
	About   string `json:"about"`
	World   World  `json:"world"`
	// Runs is how often the case ran, and Unstable what was left out because it varied.
	Runs     int      `json:"runs"`
	Unstable []string `json:"unstable"`
	Observed
}

// Observed is what a run did.
type Observed struct {
	// PanicAt is when the autoscaler first crashed, if it did.
	PanicAt *int     `json:"panicAt,omitempty"`
	Calls   []Call   `json:"calls"`
	Reads   Reads    `json:"reads"`
	Samples []Sample `json:"samples"`
}

// Call is a write of the autoscaler's. The deletes of one second, pool and
// outcome are merged into one.
type Call struct {
	At   int    `json:"at"`
	API  string `json:"api"`
	Pool string `json:"pool"`

	Capacity       *int `json:"capacity,omitempty"`
	CapacityBefore *int `json:"capacityBefore,omitempty"`
	Removes        int  `json:"removes,omitempty"`

	Count    int     `json:"count,omitempty"`
	Requests int     `json:"requests,omitempty"`
	IDs      []int32 `json:"ids,omitempty"`

	Outcome string `json:"outcome"`
}

// Reads counts the lists, failed ones included.
type Reads struct {
	ListScaleSets int `json:"listScaleSets"`
	ListVMs       int `json:"listVMs"`
}

// Sample is a pool's state at the end of a second that changed it.
type Sample struct {
	At   int    `json:"at"`
	Pool string `json:"pool"`
	State
}

// State is the numbers of a pool.
type State struct {
	CurSize      int32 `json:"curSize"`
	Capacity     int32 `json:"capacity"`
	VMs          int32 `json:"vms"`
	ReadyNodes   int32 `json:"readyNodes"`
	PendingPods  int32 `json:"pendingPods"`
	TaintedNodes int32 `json:"taintedNodes"`
}

// Observe returns a history as a recording shows a run.
func Observe(h *history.History) Observed {
	o := Observed{Calls: callsOf(h), Samples: samplesOf(h), Reads: Reads{h.Reads.ListScaleSets, h.Reads.ListVMs}}
	if i := slices.IndexFunc(h.Exits, func(e history.Exit) bool { return e.Reason == history.Panicked }); i >= 0 {
		at := seconds(h.Exits[i].At)
		o.PanicAt = &at
	}
	return o
}

func seconds(d time.Duration) int { return int(d / time.Second) }

func callsOf(h *history.History) []Call {
	type key struct {
		at, pool int
		outcome  history.Outcome
	}
	calls, deletes := []Call{}, map[key]int{}
	for _, c := range h.Calls {
		if c.By != history.Autoscaler {
			continue
		}
		call := Call{At: seconds(c.At), API: c.API.String(), Pool: h.Pools[c.Pool].Name, Outcome: c.Outcome.String()}
		if c.API == history.SetCapacity {
			capacity, before := c.Capacity, c.CapacityBefore
			call.Capacity, call.CapacityBefore, call.Removes = &capacity, &before, c.Removes
			calls = append(calls, call)
			continue
		}
		k := key{call.At, c.Pool, c.Outcome}
		if _, found := deletes[k]; !found {
			deletes[k] = len(calls)
			calls = append(calls, call)
		}
		merged := &calls[deletes[k]]
		merged.Count, merged.Requests, merged.IDs = merged.Count+len(c.IDs), merged.Requests+1, append(merged.IDs, c.IDs...)
	}
	for i := range calls {
		slices.Sort(calls[i].IDs)
	}
	return calls
}

func samplesOf(h *history.History) []Sample {
	samples := []Sample{}
	for _, pool := range h.Pools {
		for i, s := range pool.Samples {
			state := State{s.CurSize, s.Capacity, s.VMs, s.ReadyNodes, s.PendingPods, s.TaintedNodes}
			if i == 0 || state != samples[len(samples)-1].State {
				samples = append(samples, Sample{seconds(s.At), pool.Name, state})
			}
		}
	}
	slices.SortStableFunc(samples, func(a, b Sample) int { return cmp.Compare(a.At, b.At) })
	return samples
}
