package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/azscalesim/azscalesim/internal/files/tree"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios/internal/codec"
	"github.com/azscalesim/azscalesim/scenarios/internal/units"
)

// Validate reports everything that keeps the scenario from being run, a line for each.
// It does not try the variants' changes; [Parse] and [Scenario.Variant] do.
func (s *Scenario) Validate() error {
	flaws := s.flaws()
	if len(flaws) == 0 {
		return nil
	}
	root := s.encode()
	var problems []tree.Problem
	for _, f := range flaws {
		problems = append(problems, f.locate(root))
	}
	return tree.Report("", problems)
}

func (s *Scenario) flaws() []flaw {
	v := validator{s: s}
	if s.Version != 1 {
		v.fail("version", "%d is unknown; this program reads version 1", s.Version)
	}
	if v.time("duration", s.Duration, maxDuration); s.Duration == 0 {
		v.fail("duration", "must be above 0")
	}
	if len(s.Pools) == 0 {
		v.fail("pools", "a scenario needs at least one pool")
	}
	if !v.lengths() {
		return v.flaws
	}
	settings := v.autoscaler(&s.Autoscaler)
	v.azure(&s.Azure)
	v.timeRange("kubernetes.registerTime", s.Kubernetes.RegisterTime)
	v.time("kubernetes.tolerationTime", s.Kubernetes.TolerationTime, maxTime)
	v.time("kubernetes.ghostTime", s.Kubernetes.GhostTime, maxTime)
	oneOf(&v, "kubernetes.wakeUps", cmp.Or(s.Kubernetes.WakeUps, Informers), wakeUps)
	v.bounds(s.Invariants)
	v.expect(s.Expect)

	v.pools = v.named("pools", namesOf(s.Pools, func(p *Pool) string { return p.Name }), true)
	v.workloads = v.named("workloads", namesOf(s.Workloads, func(w *Workload) string { return w.Name }), true)
	v.named("events", namesOf(s.Events, func(e *Event) string { return e.Name }), false)
	v.named("faults", namesOf(s.Faults, func(f *Fault) string { return f.Name }), false)
	v.named("variants", namesOf(s.Variants, func(v *Variant) string { return v.Name }), true)
	for i := range v.each("pools", len(s.Pools)) {
		v.pool(&s.Pools[i])
	}
	for i := range v.each("workloads", len(s.Workloads)) {
		v.workload(&s.Workloads[i])
	}
	for i := range v.each("events", len(s.Events)) {
		v.event(&s.Events[i])
	}
	for i := range v.each("faults", len(s.Faults)) {
		v.fault(&s.Faults[i])
	}
	for i := range v.each("variants", len(s.Variants)) {
		v.expect(s.Variants[i].Expect)
	}
	v.controlPlane()
	v.boundsStayInOrder()
	if len(v.flaws) == 0 {
		v.totals(settings)
	}
	return v.flaws
}

// each makes each item of a list in turn the current one.
func (v *validator) each(list string, length int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for v.list, v.index = list, 0; v.index < length && yield(v.index); {
			v.index++
		}
		v.list = ""
	}
}

// autoscaler returns the settings, or nil if it found a flaw in them.
func (v *validator) autoscaler(a *Autoscaler) *release.Settings {
	if v.time("autoscaler.loopTime", a.LoopTime, maxTime); a.LoopTime >= 0 && a.LoopTime < minLoopTime {
		v.fail("autoscaler.loopTime", "must be at least %s, or loops without a pause would stop the clock", minLoopTime)
	}
	known := oneOf(v, "autoscaler.provider", a.Provider, providers)
	provider := release.VMSS
	if known {
		provider = release.Provider(a.Provider)
	}
	r, err := release.LookupFor(provider, a.Release)
	if err != nil {
		v.fail("autoscaler.release", "%v", err)
	} else if known {
		if err := r.CheckProvider(provider); err != nil {
			v.fail("autoscaler.provider", "%v", err)
		}
	}
	settings, err := a.Settings()
	if err == nil {
		return settings
	}
	// Resolve stops at the first problem and does not say where it is, so ask about each setting.
	before := len(v.flaws)
	v.settings("autoscaler.flags", a.Flags, release.CheckFlag)
	v.settings("autoscaler.config", a.Config, release.CheckConfig)
	for i, name := range a.Patches {
		if _, err := release.CheckPatch(name); err != nil {
			v.fail("autoscaler.patches", "%v", err).under(strconv.Itoa(i))
		}
	}
	if r != nil && len(v.flaws) == before {
		key := "autoscaler"
		if _, flagErr := release.Resolve(a.Release, a.Flags, nil, nil); flagErr != nil {
			key += ".flags"
		}
		v.fail(key, "%v", err)
	}
	return nil
}

func (v *validator) settings(key string, given map[string]string, check func(name, value string) (string, error)) {
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		if len(v.flaws) >= tree.MaxProblems {
			return
		}
		name, err := check(typed, given[typed])
		if _, twice := given[name]; err == nil && twice && name != typed {
			err = fmt.Errorf("duplicate key: %s is given twice, in two spellings", name)
		}
		if err != nil {
			v.fail(key, "%v", err).within(typed)
		}
	}
}

// required lists the keys that a file must give, as 0 is a value for each.
func (e Event) required() []string {
	switch e.Do {
	case DoScale:
		return []string{"at", "do", "replicas"}
	case DoSetCapacity:
		return []string{"at", "do", "capacity"}
	}
	return []string{"at", "do"}
}

func (v *validator) event(e *Event) {
	v.time("at", e.At, maxTime)
	if !oneOf(v, "do", e.Do, Actions()) {
		return
	}
	picks := e.Do == DoNotReady || e.Do == DoReady || e.Do == DoEvict
	ofPool := picks || e.Do == DoSetCapacity || e.Do == DoSetBounds || e.Do == DoUpgrade
	for _, k := range [...]keyUse{
		{"workload", e.Workload != "", e.Do == DoScale},
		{"replicas", e.Replicas != 0, e.Do == DoScale},
		{"pool", e.Pool != "", ofPool},
		{"capacity", e.Capacity != 0, e.Do == DoSetCapacity},
		{"ids", len(e.IDs) > 0, picks},
		{"count", e.Count != 0, picks},
		{"samePod", e.SamePod, e.Do == DoRestart},
		{"crash", e.Crash, e.Do == DoRestart},
		{"min", e.Min != nil, e.Do == DoSetBounds},
		{"max", e.Max != nil, e.Do == DoSetBounds},
		{"surge", e.Surge != Surge{}, e.Do == DoUpgrade},
	} {
		if k.given && !k.allowed {
			v.fail(k.key, "has no meaning in a %s event", e.Do)
		}
	}
	v.count("replicas", e.Replicas, maxPods)
	v.count("capacity", e.Capacity, maxPoolSize)
	v.count("count", e.Count, maxPoolSize)
	v.ids(e.IDs)
	v.poolEdit(e)
	if e.Do == DoScale {
		v.refer("workload", e.Workload, &v.workloads)
		if w := v.workloads.index(e.Workload); w >= 0 && v.s.Workloads[w].Kind == DaemonSet {
			v.fail("workload", "a DaemonSet cannot be scaled: it has one pod on each node")
		}
	} else if ofPool {
		v.refer("pool", e.Pool, &v.pools)
	}
	if picks && (len(e.IDs) > 0) == (e.Count != 0) {
		v.fail("", "%s takes either ids or count", e.Do).given("ids", "count")
	}
}

// keyUse says whether an item has a key, and whether it may.
type keyUse struct {
	key            string
	given, allowed bool
}

func (v *validator) bounds(bounds map[Invariant]Bound) {
	if len(bounds) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(bounds)) {
		switch within := bounds[name].Within; {
		case !oneOf(v, "invariants", name, Invariants()) || within == 0:
		case !traitsOf(name).timed:
			v.fail("invariants", "this invariant breaks at once, so it takes no time").under(string(name), "within")
		case within < 0 || within > maxTime:
			v.time("invariants."+string(name)+".within", within, maxTime)
		}
	}
}

func (v *validator) expect(e *Expect) {
	if e == nil {
		return
	}
	for i, name := range e.Violates {
		if len(v.flaws) >= tree.MaxProblems {
			return
		}
		if traitsOf(name).name == "" {
			v.fail("expect.violates", "%s is unknown%s", tree.Quote(string(name)), codec.Choices(string(name), Invariants())).under(strconv.Itoa(i))
		} else if slices.Contains(e.Violates[:i], name) {
			v.fail("expect.violates", "%s is listed twice", name)
		}
	}
	valid := 0
	for _, name := range scores {
		if value, ok := e.Scores[name]; ok {
			valid++
			if !(value >= 0 && value < math.MaxInt64/2) {
				v.fail("expect.scores", "no score is %s", units.FormatFloat(value)).under(string(name))
			}
		}
	}
	if valid < len(e.Scores) {
		for _, name := range slices.Sorted(maps.Keys(e.Scores)) {
			oneOf(v, "expect.scores", name, scores)
		}
	}
}
