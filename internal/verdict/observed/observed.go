// Package observed is a run as it shows from outside: its calls and the course of its pools. That is
// the form of a loop recording, and part of `run --json`.
//
// All times are whole seconds since the autoscaler started, rounded down.
package observed

import (
	"cmp"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/model/history"
)

// Run is what a run did.
type Run struct {
	// PanicAt is when the autoscaler first crashed, if it did.
	PanicAt *int     `json:"panicAt,omitempty"`
	Calls   []Call   `json:"calls"`
	Reads   Reads    `json:"reads"`
	Samples []Sample `json:"samples"`
	// Pending is not in the recordings that have no workloads of their own.
	Pending []Pending `json:"pending"`
}

// Pending is a workload's pending pods at 0, or at the end of a second that changed them.
type Pending struct {
	At       int    `json:"at"`
	Workload string `json:"workload"`
	Pods     int32  `json:"pods"`
}

// Call is a write of the autoscaler's. Those that name VMs, and have one second, pool, api and
// outcome, are merged into one.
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
	ParkedVMs    int32 `json:"parkedVMs,omitempty"`
}

// Of returns a history as a recording shows a run.
func Of(h *history.History) Run {
	o := Run{Calls: callsOf(h), Samples: samplesOf(h), Pending: pendingOf(h), Reads: Reads{h.Reads.ListScaleSets, h.Reads.ListVMs}}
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
		api      history.API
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
		k := key{call.At, c.Pool, c.API, c.Outcome}
		if _, found := deletes[k]; !found {
			deletes[k] = len(calls)
			calls = append(calls, call)
		}
		merged := &calls[deletes[k]]
		merged.Count, merged.Requests, merged.IDs = merged.Count+len(c.IDs), merged.Requests+1, append(merged.IDs,
			c.IDs...)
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
			state := State{s.CurSize, s.Capacity, s.VMs, s.ReadyNodes, s.PendingPods, s.TaintedNodes, s.Parked}
			if i == 0 || state != samples[len(samples)-1].State {
				samples = append(samples, Sample{seconds(s.At), pool.Name, state})
			}
		}
	}
	slices.SortStableFunc(samples, func(a, b Sample) int { return cmp.Compare(a.At, b.At) })
	return samples
}

func pendingOf(h *history.History) []Pending {
	all := []Pending{}
	for _, w := range h.Workloads {
		for i, d := range w.Demand {
			if i == 0 || d.Pending != all[len(all)-1].Pods {
				all = append(all, Pending{seconds(d.At), w.Name, d.Pending})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Pending) int { return cmp.Compare(a.At, b.At) })
	return all
}
