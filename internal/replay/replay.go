// Package replay builds the world of a scenario and runs it. Built-in scenarios,
// recordings, property tests and the search all go through it.
package replay

import (
	"fmt"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/azure"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/model/history/tick"
	"github.com/azscalesim/azscalesim/model/kube"
	"github.com/azscalesim/azscalesim/model/kube/capi"
	"github.com/azscalesim/azscalesim/model/kube/knative"
	"github.com/azscalesim/azscalesim/scenarios"
	"github.com/azscalesim/azscalesim/sim"
)

// Options are the ways to replay a scenario that are not part of it.
type Options struct {
	// Trace fills the history's Notes.
	Trace bool
	// Listener hears what the real autoscaler would log.
	Listener func(history.Remark)
	// Edit changes the resolved settings, so that a test can flip a behaviour.
	Edit func(*release.Settings)
	// Controller starts another autoscaler in the place of our model of the scenario's.
	Controller func(*World) Controller
	// PlainSnapshot runs our model on its reference snapshot, which reuses no result and
	// skips no iteration. It is slow, and gives the same history.
	PlainSnapshot bool
	// Luck has the autoscaler make its free choices in another way, in the same world. Such a run is
	// as slow as one on the plain snapshot.
	Luck sim.Luck
	// Until, if set, can end the run early. It is asked at 0, and at each second that it names, until when
	// to go on. The history is that of a scenario whose duration is the last of those.
	Until func(h *history.History, now time.Duration) time.Duration
	// Recycler makes a batch of runs quicker.
	Recycler *Recycler
	// Checked spares each seed of a batch the check of the scenario. It is what
	// Check returned for one that differs in nothing else.
	Checked *release.Settings
}

// World is a scenario's models, joined and ready to run.
type World struct {
	Scenario *scenarios.Scenario
	Settings *release.Settings // of the scenario's autoscaler
	Engine   *sim.Engine
	History  *history.History
	Cloud    *azure.Cloud
	Cluster  *kube.Cluster

	recycler      *Recycler
	plainSnapshot bool
	controller    Controller
	deployments   []*capi.Deployment // by pool, with Cluster API
	upgrades      []upgrades         // by pool, from the first upgrade on
}

// Run replays a scenario to its end. It refuses a run that would take too much memory.
func Run(s *scenarios.Scenario, o Options) (*history.History, error) {
	w, err := Build(s, o)
	if err != nil {
		return nil, err
	}
	w.History.LimitMemory(maxMemory, startingVMs(s))
	if o.Until == nil {
		w.Engine.RunUntil(w.End())
	} else {
		w.runUntil(o.Until)
	}
	h := w.Finish()
	if h.OutOfMemory() {
		return nil, tooLarge(s, h)
	}
	return h, nil
}

func (w *World) runUntil(until func(*history.History, time.Duration) time.Duration) {
	for now := time.Duration(0); now < w.Scenario.Duration && !w.History.OutOfMemory(); {
		next := min(until(w.History, now), w.Scenario.Duration)
		if next <= now {
			return
		}
		w.Engine.RunUntil(tick.End(next))
		now = next
	}
}

// Check returns the settings of a scenario that can be run. No run writes to them.
func Check(s *scenarios.Scenario) (*release.Settings, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	settings, err := s.Autoscaler.Settings()
	if err != nil {
		return nil, fmt.Errorf("autoscaler: %w", err)
	}
	return settings, nil
}

// Build returns the world at instant 0, for a caller who drives its engine and
// then calls Finish.
func Build(s *scenarios.Scenario, o Options) (w *World, err error) {
	settings := o.Checked
	if settings == nil {
		if settings, err = Check(s); err != nil {
			return nil, err
		}
	}
	if o.Edit != nil {
		own := *settings
		settings = &own
		o.Edit(settings)
	}
	e := o.Recycler.next(s.Seed)
	e.Luck = o.Luck
	w = &World{Scenario: s, Settings: settings, Engine: e, recycler: o.Recycler, plainSnapshot: o.PlainSnapshot}
	w.History = newHistory(e, s, settings)
	if r := o.Recycler; r != nil && r.spare != nil {
		w.History.Reuse(r.spare)
		r.spare = nil
	}
	w.History.Tracing, w.History.Listener = o.Trace, o.Listener
	w.Cluster = kube.New(e, w.History, s)
	w.Cluster.SetExpendable(int32(settings.Flags.ExpendableCutoff))
	autoscaler.DescribeScaleDown(w.History, s, settings, w.Cluster.Shapes())
	w.Cloud = azure.New(e, w.History, s, kindOfPools(s.Autoscaler.Provider), newKubelets(w))
	w.planEvents()
	knative.Start(e, w.History, s, w.Cluster)
	if o.Controller != nil {
		w.controller = o.Controller(w)
	} else {
		w.controller = w.StartModel(w.provider())
	}
	return w, nil
}

// End returns the last instant of the run: the scenario's duration is the last
// second that runs.
func (w *World) End() time.Duration { return tick.End(w.Scenario.Duration) }

// Finish ends the run where the engine stands, and returns its history.
func (w *World) Finish() *history.History {
	end := tick.Floor(w.Engine.Now())
	w.Cluster.Finish()
	w.controller.Finish()
	if w.recycler != nil {
		w.Engine.Reset(0)
	} else {
		w.Engine.Close()
	}
	w.History.Finish(end)
	return w.History
}
