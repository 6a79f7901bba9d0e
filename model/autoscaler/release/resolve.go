package release

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Resolve returns the named release with a user's flags, config and patches on
// top. What the release lacks is left out; [Release.Warnings] tells of it. The
// result is the caller's own.
func Resolve(name string, flags, config map[string]string, patches []string) (*Settings, error) {
	r, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	return r.Resolve(flags, config, patches)
}

// Resolve is [Resolve] for a release that is at hand.
func (r *Release) Resolve(flags, config map[string]string, patches []string) (*Settings, error) {
	res := resolver{release: r, settings: r.Defaults()}
	if err := res.resolve(flags, config); err != nil {
		return nil, err
	}
	for _, p := range patches {
		name, err := CheckPatch(p)
		if err != nil {
			return nil, err
		}
		overridesOfPatch(name).apply(res.settings)
	}
	return res.settings, nil
}

// Warnings says which of the settings [Resolve] leaves out, and why. It never
// shows a value. Of settings that Resolve refuses, it may not tell all.
func (r *Release) Warnings(flags, config map[string]string) []string {
	res := resolver{release: r, settings: r.Defaults(), explain: true}
	_ = res.resolve(flags, config)
	return res.warnings
}

// Refuses says why the release would not start with a flag, or returns "". It never shows the value.
func (r *Release) Refuses(flag, value string) string {
	o, s := flagTable().get(flag), r.Defaults()
	if o == nil {
		return ""
	}
	what, in := "the flag "+o.name, o.in
	if o.in.has(r.version) {
		if o.name != "expander" || flagTable().set(s, o, value) != nil {
			return ""
		}
		if what, in = r.lacks(s.Flags.Expanders); what == "" {
			return ""
		}
	}
	return fmt.Sprintf("release %s lacks %s (it is in %s)", r.Name, what, Fold(within(in)))
}

// Defaults returns the release as it runs when nothing is set. The result is the caller's own.
func (r *Release) Defaults() *Settings {
	s := *r.defaults()
	s.Flags.Expanders = slices.Clone(s.Flags.Expanders)
	return &s
}

const refusesToStart = " (the real autoscaler would not start)"

// resolver puts a user's settings on a release. Resolve and Warnings share it,
// so that what is said and what is run cannot differ.
type resolver struct {
	release  *Release
	settings *Settings
	explain  bool
	warnings []string
}

func (res *resolver) warn(format string, args ...any) {
	if res.explain {
		res.warnings = append(res.warnings, fmt.Sprintf(format, args...))
	}
}

func (res *resolver) warnLacking(t *table, name, what string, in spans) {
	if res.explain {
		res.warn("%s %s is ignored: release %s lacks %s%s; it is in %s",
			t.noun, name, res.release.Name, what, t.lacking, Fold(within(in)))
	}
}

func (res *resolver) resolve(flags, config map[string]string) error {
	if len(config) > 0 {
		if _, err := res.apply(configTable(), config); err != nil {
			return err
		}
		res.checkClient()
	}
	if len(flags) == 0 {
		return nil
	}
	given, err := res.apply(flagTable(), flags)
	if err != nil {
		return err
	}
	if f := &res.settings.Flags; res.release.Managed && !slices.Contains(given, flagTable().get(delayAfterDelete)) {
		f.DelayAfterDelete = f.ScanInterval
	}
	res.checkExpanders()
	res.pairParallelism(given)
	res.checkParallelDrain()
	return res.settings.Flags.checkLease()
}

// apply sets the options that the release has, and returns all that were named.
func (res *resolver) apply(t *table, values map[string]string) ([]*option, error) {
	names := slices.AppendSeq(make([]string, 0, len(values)), maps.Keys(values))
	slices.Sort(names)
	given := make([]*option, len(names))
	for i, name := range names {
		o, err := t.find(name)
		if err != nil {
			return nil, err
		}
		if first := slices.Index(given, o); first >= 0 {
			return nil, fmt.Errorf("%s %s is given twice, as %q and %q", t.noun, o.name, names[first], name)
		}
		given[i] = o
	}
	var irrelevantNames []string
	for i, o := range given {
		into := res.settings
		switch {
		case !o.in.has(res.release.version):
			res.warnLacking(t, o.name, "it", o.in)
			if o.name == bulkDelete {
				res.warn("flag %s takes the place of %s", scaleDownParallelism, bulkDelete)
			}
			into = new(Settings) // a bad value is an error in every release
		case o.aliasOf != nil && slices.Contains(given, o.aliasOf):
			res.warn("%s %s is ignored: %s overrides it", t.noun, o.name, o.aliasOf.name)
			into = new(Settings)
		case o.name == "nodes" || o.name == "node-group-auto-discovery":
			res.warn("flag %s is ignored: the scenario's pools give each group its min and max", o.name)
		case o.support == irrelevant, o.support == unmodelled && o.defaults != "" && o.defaults == values[names[i]]:
			irrelevantNames = append(irrelevantNames, o.name)
		case o.support == unmodelled:
			res.warn("%s %s is ignored: it can bear on sizes but is not modelled, so the result is that of its default",
				t.noun, o.name)
		}
		if err := t.set(into, o, values[names[i]]); err != nil {
			return nil, err
		}
	}
	if len(irrelevantNames) == 1 {
		res.warn("%s %s is ignored: it has no bearing here", t.noun, irrelevantNames[0])
	} else if len(irrelevantNames) > 1 {
		res.warn("%ss %s are ignored: they have no bearing here", t.noun, strings.Join(irrelevantNames, ", "))
	}
	return given, nil
}

// checkClient tells of keys that the release has, but that its Azure client makes something else of.
func (res *resolver) checkClient() {
	s, c := res.settings, &res.settings.Config
	if c.Backoff && s.RetriesUnasked {
		res.warn("config key cloudProviderBackoff is ignored: the client of release %s has its own rules for retries",
			s.Release)
	}
	if c.RateLimit && !s.RateLimitHasDefaults && (c.ReadBurst == 0 || c.WriteBurst == 0 || c.ReadRate == 0 || c.WriteRate == 0) {
		res.warn("config key cloudProviderRateLimit: release %s has no default limits, so its client refuses calls until "+
			"cloudProviderRateLimitQPS, cloudProviderRateLimitBucket and their Write forms are all set", s.Release)
	}
}

func (res *resolver) checkExpanders() {
	if what, in := res.release.lacks(res.settings.Flags.Expanders); what != "" {
		res.warnLacking(flagTable(), "expander", what, in)
		res.settings.Flags.Expanders = res.release.Defaults().Flags.Expanders
	}
}

// pairedIn are the releases in which each of the two limits on deletions, given alone, sets the other.
var pairedIn = parseSpans("1.26.4-1.26 1.27.3-1.32")

// pairParallelism follows upstream's createAutoscalingOptions.
func (res *resolver) pairParallelism(given []*option) {
	if !pairedIn.has(res.release.version) {
		return
	}
	f := &res.settings.Flags
	bulk, parallel := slices.Contains(given, flagTable().get(bulkDelete)), slices.Contains(given,
		flagTable().get(scaleDownParallelism))
	if bulk && !parallel {
		f.MaxScaleDownParallelism = f.MaxEmptyBulkDelete
	} else if parallel && !bulk {
		f.MaxEmptyBulkDelete = f.MaxScaleDownParallelism
	}
}

// checkParallelDrain warns where upstream would exit, so that one scenario can be compared across releases.
func (res *resolver) checkParallelDrain() {
	f := &res.settings.Flags
	if f.MaxDrainParallelism > 1 && !f.ParallelDrain {
		res.warn("flag max-drain-parallelism is ignored: above 1 it needs parallel-drain%s", refusesToStart)
		f.MaxDrainParallelism = 1
	}
	if f.ParallelDrain && !res.release.defaults().Flags.ParallelDrain {
		res.warn("flag parallel-drain: the early form that release %s has is not modelled, so it runs as in 1.28",
			res.release.Name)
	}
}

// checkLease follows client-go's NewLeaderElector, whose jitter factor is 1.2.
func (f *Flags) checkLease() error {
	switch {
	case !f.LeaderElect:
	case f.LeaseDuration <= f.RenewDeadline:
		return fmt.Errorf("flag leader-elect-lease-duration (%v) must be longer than leader-elect-renew-deadline (%v)",
			f.LeaseDuration, f.RenewDeadline)
	case f.RenewDeadline*5 <= f.RetryPeriod*6:
		return fmt.Errorf("flag leader-elect-renew-deadline (%v) must be longer than 1.2 times leader-elect-retry-period (%v)", f.RenewDeadline, f.RetryPeriod)
	}
	return nil
}
