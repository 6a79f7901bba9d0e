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
	case scenarios.DoRestart:
		pool = history.NoPool
		w.controller.Restart(event.SamePod, record(history.Restart, 0, 0))
	}
}
