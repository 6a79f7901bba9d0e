package recording

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/azscalesim/azscalesim/scenarios"
)

// World is the input of a loop recording.
type World struct {
	Duration        int                `json:"duration"`
	Pools           []Pool             `json:"pools"`
	PodMilliCPU     int64              `json:"podMilliCPU"`
	CreateSeconds   int                `json:"createSeconds"`
	RegisterSeconds int                `json:"registerSeconds"`
	DeleteSeconds   int                `json:"deleteSeconds"`
	LoopMillis      int                `json:"loopMillis"`
	Flags           map[string]Setting `json:"flags"`
	Config          map[string]Setting `json:"config"`
	Steps           []Step             `json:"steps"`
	Faults          []Fault            `json:"faults"`
}

// Setting is a string, number or boolean, as text.
type Setting string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Setting) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = Setting(data)
	return nil
}

// Pool is a scale set with a ReplicaSet of its own.
type Pool struct {
	Name      string `json:"name"`
	Min       int    `json:"min"`
	Max       int    `json:"max"`
	VMs       int    `json:"vms"`
	FailedVMs int    `json:"failedVms"`
	Pods      int    `json:"pods"`
}

// Step is an event. Without a pool it concerns the first.
type Step struct {
	At       int     `json:"at"`
	Do       string  `json:"do"`
	Pool     string  `json:"pool"`
	Replicas int     `json:"replicas"`
	Capacity int     `json:"capacity"`
	IDs      []int32 `json:"ids"`
}

// Fault is a fault, whose Seconds is a scenario's "after".
type Fault struct {
	API     scenarios.API    `json:"api"`
	Effect  scenarios.Effect `json:"effect"`
	From    int              `json:"from"`
	Until   int              `json:"until"`
	Pool    string           `json:"pool"`
	Status  *int             `json:"status"`
	Code    string           `json:"code"`
	Seconds *int             `json:"seconds"`
	Count   int              `json:"count"`
	IDs     []int32          `json:"ids"`
	Leaves  scenarios.Leaves `json:"leaves"`
}

func duration(seconds int) time.Duration { return time.Duration(seconds) * time.Second }

func (w *World) scenario(release string) *scenarios.Scenario {
	s := scenarios.New()
	s.Duration, s.Autoscaler.LoopTime = duration(w.Duration), time.Duration(w.LoopMillis)*time.Millisecond
	s.Autoscaler.Release, s.Autoscaler.Flags, s.Autoscaler.Config = release, texts(w.Flags), texts(w.Config)
	s.Azure.Client = scenarios.Instant
	s.Azure.CreateTime = scenarios.Exactly(duration(w.CreateSeconds))
	s.Azure.DeleteTime = scenarios.Exactly(duration(w.DeleteSeconds))
	s.Kubernetes.RegisterTime = scenarios.Exactly(duration(w.RegisterSeconds))
	s.Kubernetes.TolerationTime = 0 // the recordings' cluster replaces the pods of a NotReady node at once
	for _, p := range w.Pools {
		pool := scenarios.NewPool(p.Name)
		pool.Min, pool.Max, pool.VMs, pool.FailedVMs = p.Min, p.Max, p.VMs, p.FailedVMs
		s.Pools = append(s.Pools, pool)
		s.Workloads = append(s.Workloads, scenarios.Workload{
			Name: p.Name, Replicas: p.Pods, CPU: scenarios.MilliCPU(w.PodMilliCPU), Pools: []string{p.Name},
		})
	}
	for _, step := range w.Steps {
		event := scenarios.Event{
			At: duration(step.At), Do: scenarios.Action(step.Do), Capacity: step.Capacity, IDs: step.IDs,
		}
		if name := cmp.Or(step.Pool, w.Pools[0].Name); step.Do == "setPods" {
			event.Do, event.Workload, event.Replicas = scenarios.DoScale, name, step.Replicas
		} else {
			event.Pool = name
		}
		s.Events = append(s.Events, event)
	}
	for _, f := range w.Faults {
		s.Faults = append(s.Faults, f.fault())
	}
	return s
}

func (f *Fault) fault() scenarios.Fault {
	fault := scenarios.NewFault(f.API, f.Effect)
	fault.From, fault.Until, fault.Pool = duration(f.From), duration(f.Until), f.Pool
	fault.Status, fault.Code, fault.Count, fault.IDs, fault.Leaves = f.Status, f.Code, f.Count, f.IDs, f.Leaves
	if f.Seconds != nil {
		after := scenarios.Exactly(duration(*f.Seconds))
		fault.After = &after
	}
	// A recording leaves out a status of 0, which a scenario would take from the code.
	if f.Status == nil && (f.Effect == scenarios.Reject || f.Effect == scenarios.LostReply) {
		fault.Status = new(int)
	}
	return fault
}

func texts(settings map[string]Setting) map[string]string {
	if len(settings) == 0 {
		return nil
	}
	m := make(map[string]string, len(settings))
	for name, value := range settings {
		m[name] = string(value)
	}
	return m
}
