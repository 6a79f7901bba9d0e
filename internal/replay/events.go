package replay

import (
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/scenarios"
)

func (w *World) planEvents() {
	for i := range w.Scenario.Events {
		event := &w.Scenario.Events[i]
		w.Engine.At(event.At, tick.Input, func() { w.Apply(event) })
	}
}

// Apply makes an event happen now. Call it in the phase tick.Input.
func (w *World) Apply(event *scenarios.Event) {
	h, pool := w.History, w.Scenario.PoolIndex(event.Pool)
	record := func(kind history.InputKind, from, to int) history.Ref {
		return h.AddInput(history.Input{Entry: history.Because(pool, history.Ref{}), Kind: kind, From: from, To: to})
	}
	switch event.Do {
	case scenarios.DoScale:
		w.Cluster.Scale(w.Scenario.WorkloadIndex(event.Workload), event.Replicas, history.Ref{})
	case scenarios.DoSetCapacity:
		input := record(history.OutsideWrite, w.Cloud.Peek(pool).Capacity, event.Capacity)
		if w.deployments != nil {
			w.deployments[pool].SetReplicas(event.Capacity, input)
		} else {
			w.Cloud.SetCapacityFromOutside(pool, event.Capacity, input)
		}
	case scenarios.DoNotReady, scenarios.DoReady:
		kind := history.NotReady
		if event.Do == scenarios.DoReady {
			kind = history.Ready
		}
		input := record(kind, 0, 0)
		h.Inputs[input.Index].To = w.Cluster.SetReady(pool, event.IDs, event.Count, kind == history.Ready, input)
	case scenarios.DoEvict:
		input, before := record(history.Evict, 0, 0), len(h.Removals)
		w.Cloud.Evict(pool, event.IDs, event.Count, input)
		for _, removal := range h.Removals[before:] {
			h.Inputs[input.Index].To += len(removal.IDs)
		}
	case scenarios.DoSetBounds:
		w.setBounds(pool, event)
	case scenarios.DoUpgrade:
		w.startUpgrade(pool, event.Surge)
	case scenarios.DoRestart:
		pool = history.NoPool
		w.restart(event, record(history.Restart, 0, 0))
	}
}

// setBounds edits a pool. A bound that the event leaves out stays as the last edit left it.
func (w *World) setBounds(pool int, event *scenarios.Event) {
	h := w.History
	b := history.Bounds{Min: h.Pools[pool].Min, Max: h.Pools[pool].Max}
	for _, in := range h.Inputs {
		if in.Kind == history.SetBounds && in.Pool == pool {
			b = history.Bounds{Min: in.From, Max: in.To}
		}
	}
	b.Min, b.Max = event.Bounds(b.Min, b.Max)
	input := h.AddInput(history.Input{
		Entry: history.Because(pool, history.Ref{}), Kind: history.SetBounds, From: b.Min, To: b.Max,
	})
	w.controller.SetBounds(pool, b, input)
}

func (w *World) restart(event *scenarios.Event, input history.Ref) {
	h, exits := w.History, len(w.History.Exits)
	w.controller.Restart(event.SamePod || event.Crash, input)
	if len(h.Exits) == exits {
		return // it was down already
	}
	if event.Crash {
		h.Exits[exits].Reason = history.Crashed
	}
	h.Tell(history.Remark{Topic: history.Exiting, Pool: history.NoPool, Exit: h.Exits[exits].Reason})
}
