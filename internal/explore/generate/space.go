// Package generate draws random scenarios, for a search or a property test.
//
// The generator knows the kinds of fault and event and their fields, and nothing
// of any incident. What it draws does not depend on the release, its settings or
// its patches, so that two of those can be compared over the same worlds.
package generate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Space is a set of scenarios: what they all share, and what may be drawn.
type Space struct {
	base *scenarios.Scenario
	// pinned are the fields under azure and kubernetes that are not drawn.
	pinned []worldField
	kinds  kinds
	// quiet is how long a run goes on after its last disturbance.
	quiet time.Duration
	// unneededTime is how long it takes from a fall in demand to a delete.
	unneededTime time.Duration
	clusterGiven bool
	settings     *release.Settings
}

// NewSpace returns the scenarios with the cluster and settings of given, after the
// changes. If given is nil, clusters are drawn too.
func NewSpace(given *scenarios.Scenario, changes ...scenarios.Change) (*Space, error) {
	for _, c := range changes {
		if err := checkChange(c, given != nil); err != nil {
			return nil, err
		}
	}
	start := *cmp.Or(given, placeholder())
	start.Name, start.About, start.Source = "", "", ""
	start.Events, start.Faults, start.Expect, start.Variants = nil, nil, nil, nil
	base, err := start.With(changes...)
	if err != nil {
		return nil, err
	}
	if given == nil {
		base.Pools = nil
	}

	settings, err := base.Autoscaler.Settings()
	if err != nil {
		return nil, err
	}
	sp := &Space{base: base, kinds: allKinds(), quiet: quietPhase(base, settings), clusterGiven: given != nil, settings: settings}
	sp.unneededTime = settings.Flags.UnneededTime + settings.Flags.ScanInterval
	for _, f := range worldFields() {
		// A cluster that is given keeps all but a callTime that it does not mention.
		ofCluster := given != nil && (f.path != "azure.callTime" || base.Azure.CallTime.Max > 0)
		if ofCluster || slices.ContainsFunc(changes, f.setBy) {
			sp.pinned = append(sp.pinned, f)
		}
	}
	return sp, nil
}

// placeholder is the least that is valid, for changes to be made to.
func placeholder() *scenarios.Scenario {
	s := scenarios.New()
	s.Duration, s.Pools = time.Hour, []scenarios.Pool{scenarios.NewPool("pool")}
	s.Pools[0].Max = 1
	return s
}

// Chooses reports whether a search on a given scenario draws what the path names, so that it cannot be set.
func Chooses(path string) bool { return checkChange(scenarios.Change{Path: path}, true) != nil }

// checkChange refuses a change to something that is drawn, which would have no effect.
func checkChange(c scenarios.Change, clusterGiven bool) error {
	switch section, _, _ := strings.Cut(strings.ToLower(c.Path), "."); section {
	case "duration", "seed", "events", "faults", "expect", "variants":
		return fmt.Errorf("cannot set %s: a search chooses its own %s", c.Path, section)
	case "pools", "workloads":
		if !clusterGiven {
			return fmt.Errorf("cannot set %s: a search chooses its own %s, unless it is given a scenario",
				c.Path, section)
		}
	}
	return nil
}

// quietPhase outlasts the longest wait that pods-get-nodes allows. Its margin is
// for the pods that the last disturbance leaves without a node only later.
func quietPhase(s *scenarios.Scenario, settings *release.Settings) time.Duration {
	const margin = 5 * time.Minute
	return check.PodPatience(s.Invariants[scenarios.PodsGetNodes].Within, settings.Flags.MaxProvisionTime, settings.Flags.MaxBackoff) + margin
}

// Release is the release of all its scenarios.
func (sp *Space) Release() string { return sp.base.Autoscaler.Release }

// Settings are those of the autoscaler in all its scenarios.
func (sp *Space) Settings() *release.Settings { return sp.settings }

// Base has what all its scenarios share, and the defaults of what is drawn. Do not change it.
func (sp *Space) Base() *scenarios.Scenario { return sp.base }

// HasCluster reports whether its scenarios share their pools and workloads.
func (sp *Space) HasCluster() bool { return len(sp.base.Workloads) > 0 }

// Judges reports whether the runs are held against the invariant.
func (sp *Space) Judges(name scenarios.Invariant) bool { return sp.base.Judges(name) }

// HasLoad reports whether a pod autoscaler takes part in the runs.
func (sp *Space) HasLoad() bool {
	return slices.ContainsFunc(sp.base.Workloads, func(w scenarios.Workload) bool { return w.Load != nil })
}

// Warnings lists what was given and has no effect, or looks like a slip.
func (sp *Space) Warnings() []string { return sp.base.Warnings() }

// Scenario returns the scenario of one run of a search.
func (sp *Space) Scenario(seed uint64, run int) *scenarios.Scenario {
	return sp.Draw(Seeded(seed, run))
}

// WithPools returns the part of the space that has these pools.
func (sp *Space) WithPools(pools []scenarios.Pool) *Space {
	part, base := *sp, *sp.base
	part.base, base.Pools = &base, pools
	return &part
}

// Draw returns a scenario, which may share memory with the space.
func (sp *Space) Draw(src Source) *scenarios.Scenario {
	s := *sp.base
	d := drawer{Source: src, s: &s, kinds: &sp.kinds}
	d.constrained = sp.kinds.constraints && percent(src, 20)
	if len(s.Pools) == 0 {
		d.pools()
		d.scaleDownModes()
	}
	d.kinds = d.kinds.possibleIn(&s)
	if len(s.Workloads) == 0 {
		d.workloads()
	}
	d.world()
	sp.pin(&s)
	d.faults()
	d.events()
	sp.finish(&s)
	s.Seed = uint64(between(src, 1, 1000))
	return &s
}

// pin gives a scenario the fields that are not drawn.
func (sp *Space) pin(s *scenarios.Scenario) {
	for _, f := range sp.pinned {
		f.in(s).Set(f.in(sp.base))
	}
}

// finish puts the events in order, and ends the run a quiet phase after the last disturbance.
func (sp *Space) finish(s *scenarios.Scenario) {
	slices.SortStableFunc(s.Events, func(a, b scenarios.Event) int { return cmp.Compare(a.At, b.At) })
	var last time.Duration
	for i := range s.Events {
		last = max(last, s.Events[i].At)
	}
	for i := range s.Faults {
		f := &s.Faults[i]
		if last = max(last, f.From, f.Until); f.Trigger != "" {
			last = max(last, f.Until+f.After.Max+f.Lasts.Max)
		}
	}
	for i := range s.Workloads {
		if load := s.Workloads[i].Load; len(load) > 0 {
			last = max(last, load[len(load)-1].At)
		}
	}
	s.Duration = (last + sp.quiet + time.Minute - 1).Truncate(time.Minute)
}

// Contains reports whether s has all that the scenarios of the space share.
func (sp *Space) Contains(s *scenarios.Scenario) bool {
	b := sp.base
	return reflect.DeepEqual(s.Autoscaler, b.Autoscaler) && reflect.DeepEqual(s.Invariants, b.Invariants) &&
		(len(b.Pools) == 0 || reflect.DeepEqual(s.Pools, b.Pools)) &&
		(len(b.Workloads) == 0 || slices.EqualFunc(s.Workloads, b.Workloads, sameButForDemand)) &&
		!slices.ContainsFunc(sp.pinned, func(f worldField) bool {
			return !reflect.DeepEqual(f.in(s).Interface(), f.in(b).Interface())
		})
}

func sameButForDemand(a, b scenarios.Workload) bool {
	if hasLoad(a) && hasLoad(b) {
		a.Load = b.Load
	}
	return reflect.DeepEqual(a, b)
}

// worldField is a field under azure or kubernetes.
type worldField struct {
	path  string
	index []int
}

func worldFields() []worldField {
	var fields []worldField
	for _, name := range []string{"Azure", "Kubernetes"} {
		section, _ := reflect.TypeFor[scenarios.Scenario]().FieldByName(name)
		for i := range section.Type.NumField() {
			path := section.Tag.Get("yaml") + "." + section.Type.Field(i).Tag.Get("yaml")
			fields = append(fields, worldField{path, []int{section.Index[0], i}})
		}
	}
	return fields
}

func (f worldField) in(s *scenarios.Scenario) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(f.index)
}

// setBy reports whether the change names the field, its section or a part of it.
func (f worldField) setBy(c scenarios.Change) bool {
	field, changed := strings.ToLower(f.path)+".", strings.ToLower(c.Path)+"."
	return strings.HasPrefix(field, changed) || strings.HasPrefix(changed, field)
}
