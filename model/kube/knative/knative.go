// Package knative is a small model of Knative Serving's autoscaler. It
// follows each workload's load and writes its replicas through the API server.
package knative

import (
	"cmp"
	"time"

	"github.com/azscalesim/azscalesim/model/api/kubeapi"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// What all versions share.
const (
	period       = 2 * time.Second
	stableWindow = 60 * time.Second
	panicWindow  = 6 * time.Second
	panicFactor  = 2
)

// version is what differs between them.
type version struct {
	target int64 // concurrent requests for each pod
	stepUp int64
	halves bool          // it goes down to half at most
	toZero time.Duration // after the last request, the grace period included
	// panicSlides says that a panic lasts a window from the last time that its
	// threshold was passed, and not from the last increase.
	panicSlides bool
}

var versions = map[scenarios.PodAutoscaler]version{
	scenarios.Knative011:  {target: 1, stepUp: 10, toZero: 5 * time.Minute},
	scenarios.Knative020:  {target: 100, stepUp: 10, toZero: 5 * time.Minute},
	scenarios.KnativeMain: {target: 70, stepUp: 1000, halves: true, toZero: stableWindow + 30*time.Second, panicSlides: true},
}

// Start runs the pod autoscaler, if any workload has a load.
func Start(e *sim.Engine, h *history.History, s *scenarios.Scenario, cluster *kube.Cluster) {
	var scalers []*scaler
	for i, w := range s.Workloads {
		if len(w.Load) > 0 {
			sc := &scaler{
				engine: e, history: h, workload: i, version: versions[cmp.Or(w.PodAutoscaler, scenarios.Knative020)],
			}
			sc.planLoad(w.Load)
			h.Workloads[i].Autoscaled = true
			scalers = append(scalers, sc)
		}
	}
	if scalers == nil {
		return
	}
	processes := e.NewGroup()
	api := cluster.Connect(scenarios.PodAutoscalerClient, processes)
	for _, sc := range scalers {
		sc.api, sc.changed = api, api.ReplicasChanged(sc.workload)
	}
	processes.Go(tick.Startup, func() {
		// It waits for its first lists without a limit, and has no probe to notice.
		api.Watch(kubeapi.Informers{})
		api.Synced().Wait(e, sim.Never)
		for _, sc := range scalers {
			processes.Go(tick.Startup, sc.run)
		}
	})
}

// scaler scales one workload.
type scaler struct {
	version
	engine   *sim.Engine
	history  *history.History
	api      kubeapi.Client
	workload int

	load    int64
	input   history.Ref // the last change of load
	changed *sim.Signal // raised when the load, the replicas or the ready pods change
	// samples are the last seconds' loads, latest last.
	samples []int64
	// busyAt and changedAt are the last instants with a request, and with a change of load.
	busyAt, changedAt time.Duration

	panicUntil time.Duration
	panicPods  int64
}

func (s *scaler) planLoad(steps []scenarios.LoadStep) {
	for _, step := range steps {
		s.engine.At(step.At, tick.Input, func() {
			s.input = s.history.AddInput(history.Input{
				Entry: history.Because(history.NoPool, history.Ref{}),
				Kind:  history.Load, Workload: s.workload, From: int(s.load), To: step.Requests,
			})
			s.changedAt = step.At
			if s.load > 0 {
				s.busyAt = step.At
			}
			s.load = int64(step.Requests)
			demand := s.history.Demand(s.workload)
			demand.Load, demand.Needed = int32(s.load), int32(ceil(s.load, s.target))
			s.changed.Raise(s.engine)
		})
	}
}

func (s *scaler) run() {
	e := s.engine
	s.busyAt, s.changedAt = e.Now(), e.Now()
	for {
		for range period / time.Second {
			s.sample()
			e.Sleep(time.Second)
		}
		replicas, ready := s.api.Replicas(s.workload)
		want := int(s.decide(int64(max(ready, 1)), int64(replicas)))
		if want != replicas {
			_ = s.api.Scale(s.workload, want, s.input) // a failed write changes nothing
		} else if e.Now() > max(s.changedAt+s.toZero+stableWindow, s.panicUntil) {
			// The windows are full of the same load, so each decision would be this one.
			s.changed.Clear()
			s.changed.Wait(e, sim.Never)
		}
	}
}

func (s *scaler) sample() {
	if len(s.samples) == int(stableWindow/time.Second) {
		s.samples = append(s.samples[:0], s.samples[1:]...)
	}
	s.samples = append(s.samples, s.load)
	if s.load > 0 {
		s.busyAt = s.engine.Now() + time.Second
	}
}

// podsFor returns how many pods the mean load of the window calls for.
func (s *scaler) podsFor(window time.Duration) int64 {
	recent := s.samples[max(0, len(s.samples)-int(window/time.Second)):]
	var sum int64
	for _, load := range recent {
		sum += load
	}
	return ceil(sum, int64(len(recent))*s.target)
}

// decide follows Knative's Autoscaler.Scale.
func (s *scaler) decide(ready, replicas int64) int64 {
	now, least := s.engine.Now(), int64(1)
	if s.halves {
		least = max(1, ready/2)
	}
	limit := func(pods int64) int64 { return min(max(pods, least), ready*s.stepUp) }
	stable, burst := limit(s.podsFor(stableWindow)), limit(s.podsFor(panicWindow))
	if now >= s.panicUntil {
		s.panicPods = 0
	}
	if overThreshold := burst >= panicFactor*ready; overThreshold || s.panicPods > 0 {
		extendsPanic := burst > s.panicPods
		if s.panicSlides {
			burst, extendsPanic = max(burst, stable), overThreshold
		}
		if extendsPanic {
			s.panicUntil = now + stableWindow
		}
		s.panicPods = max(s.panicPods, burst)
		return s.panicPods
	}
	idleLongEnough := now-s.busyAt >= s.toZero
	staysAtZero := replicas == 0 && s.podsFor(stableWindow) == 0
	if idleLongEnough || staysAtZero {
		return 0
	}
	return stable
}

func ceil(a, b int64) int64 { return (a + b - 1) / b }
