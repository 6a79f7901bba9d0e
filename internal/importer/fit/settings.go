package fit

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

const (
	fastDeleteKey = "enableFastDeleteOnFailedProvisioning"
	listLifeKey   = "vmssCacheTTL"
	bestFit       = "Guess: the log does not state it, and the replay follows the log best with this."
)

// An unknown is a setting that no line shows, with the values that people give it.
type unknown struct {
	name   string
	values []string
}

var (
	unknownFlags = []unknown{
		{"expander", []string{"least-waste", "most-pods", "random"}},
		{"balance-similar-node-groups", []string{"true"}},
		{"new-pod-scale-up-delay", []string{"10s", "30s", "1m", "2m"}},
		{"force-delete-failed-nodes", []string{"true"}},
		{"force-delete-unregistered-nodes", []string{"true"}},
		{"scale-down-enabled", []string{"false"}},
		{"scale-down-utilization-threshold", []string{"0.3", "0.65"}},
		{"scale-down-delay-after-delete", []string{"1m", "5m"}},
		{"max-empty-bulk-delete", []string{"50"}},
		{"max-scale-down-parallelism", []string{"50"}},
		{"max-drain-parallelism", []string{"10"}},
		{"skip-nodes-with-local-storage", []string{"false", "true"}},
		{"skip-nodes-with-system-pods", []string{"false"}},
	}
	unknownConfig = []unknown{
		{"strictCacheUpdates", []string{"true"}},
		{fastDeleteKey, []string{"false"}}, // AKS turned it on at some time
		{"vmssVmsCacheTTL", []string{"30", "60", "120", "600"}},
	}
)

// setter gives the autoscaler the settings that it is not stated to have.
type setter struct {
	*trial
	build *release.Release
	given *release.Settings
}

func (t *trial) proposeSettings() (err error) {
	a, s := &t.s.Autoscaler, setter{trial: t}
	a.Release = pick(t, question{"release", 0, always}, t.in.Releases...).Name
	if s.build, err = a.Build(); err != nil {
		return err
	}
	if s.given, err = a.Settings(); err != nil {
		return err
	}
	if !t.in.FlagsKnown {
		s.statedFlags()
		s.timers()
		s.guess(unknownFlags, s.flag)
	}
	if life := t.listLife(); life > 0 {
		s.config(listLifeKey, strconv.Itoa(int(life/time.Second)), "From the log: it says when the next refresh is due.")
	}
	if t.fastDelete() && !s.given.FailedVMIsCreateError {
		s.config(fastDeleteKey, "true", "From the log: failed VMs are deleted as creation errors, which this release does only with this.")
	}
	s.guess(unknownConfig, s.config)
	if t.Own > time.Millisecond && !t.stated("autoscaler.loopTime") {
		a.LoopTime, t.notes["autoscaler.loopTime"] = t.Own, "From the log: the usual time between iterations, less the scan interval."
	}
	if t.settings, err = a.Settings(); err != nil {
		return err
	}
	once, open := t.burstsWakeOnce(), t.settings.Flags.FrequentLoops && !t.stated("kubernetes.wakeUps")
	if open && pick(t, question{"wake-ups", 0, always}, once, !once) {
		t.s.Kubernetes.WakeUps, t.notes["kubernetes.wakeUps"] = scenarios.Merged, bestFit
	}
	if !a.LivenessProbe && !t.stated("autoscaler.livenessProbe") && t.probeKills() {
		a.LivenessProbe = true
		t.notes["autoscaler.livenessProbe"] = "From the log: the process restarts when its loops have failed for max-failing-time."
	}
	return nil
}

// burstsWakeOnce reports whether several pods have woken the loop, and never twice in a row.
func (t *target) burstsWakeOnce() (once bool) {
	for i, l := range t.Loops {
		if l.WokenTwice {
			return false
		}
		several := l.Found > 1 || slices.ContainsFunc(l.Pending, func(p evidence.Pods) bool { return p.Count > 1 })
		once = once || several && (l.Woken || i > 0 && t.Loops[i-1].Woken && t.Loops[i-1].TooNew)
	}
	return once
}

// flag sets one, unless it is stated, the release lacks it, or the value changes nothing.
func (s setter) flag(name, value, note string) {
	s.set(&s.s.Autoscaler.Flags, "autoscaler.flags."+name, map[string]string{name: value}, nil, note)
}

func (s setter) config(key, value, note string) {
	s.set(&s.s.Autoscaler.Config, "autoscaler.config."+key, nil, map[string]string{key: value}, note)
}

func (s setter) set(settings *map[string]string, path string, flag, key map[string]string, note string) {
	with, err := s.build.Resolve(flag, key, nil)
	if err != nil || len(s.build.Warnings(flag, key)) > 0 || reflect.DeepEqual(with, s.build.Defaults()) {
		return
	}
	all := map[string]string{}
	for _, m := range []map[string]string{flag, key, *settings} {
		maps.Copy(all, m)
	}
	if len(all) > len(*settings) {
		*settings, s.notes[path] = all, note
	}
}

func (s setter) guess(unknowns []unknown, set func(name, value, note string)) {
	for _, u := range unknowns {
		if _, printed := s.in.Log.Options[u.name]; printed {
			continue
		}
		if value := pick(s.trial, question{u.name, 0, always}, append([]string{""}, u.values...)...); value != "" {
			s.complexity += settingCost
			set(u.name, value, bestFit)
		}
	}
}

func (s setter) statedFlags() {
	for _, name := range slices.Sorted(maps.Keys(s.in.Log.Options)) {
		s.flag(name, s.in.Log.Options[name], "From the log: the options that the process printed.")
	}
	if s.Scan != s.given.Flags.ScanInterval {
		s.flag("scan-interval", prose.Duration(s.Scan), "From the log: the time between iterations.")
	}
	if s.in.Log.Triggered {
		s.flag("frequent-loops-enabled", "true", "From the log: it says what triggers each iteration.")
	}
	for i := range s.Pools {
		p := &s.Pools[i]
		if slices.ContainsFunc(p.Increases, func(g evidence.Increase) bool { return g.ToMin }) {
			s.flag("enforce-node-group-min-size", "true", "From the log: a pool is lifted to its minimum.")
		}
		if len(p.Backoffs) > 0 && s.AtStart {
			if first := wholeMinutes(p.Backoffs[0].For + 10*time.Second); len(first) > 0 { // a slow call uses some up
				s.flag("initial-node-group-backoff-duration", prose.Duration(first[0]), "From the log: the length of the first backoff.")
			}
		}
	}
}

// timers proposes the times after which the autoscaler acts.
func (s setter) timers() {
	var untilRemoval, afterAdd, absent, provision, afterTaint []time.Duration
	for i := range s.Pools {
		p := &s.Pools[i]
		for _, span := range s.Unneeded[i] {
			if span.Removed != forever {
				untilRemoval = append(untilRemoval, span.Removed-span.From)
			}
		}
		for _, r := range p.Removals {
			afterAdd = append(afterAdd, s.sinceIncreases(r.At, 1)...)
			if next := evidence.Between(p.Deletes, r.At, r.At+2*time.Minute); len(next) > 0 {
				afterTaint = append(afterTaint, second(next[0].At-r.At+sameLoop/2))
			}
		}
		for _, r := range p.Absent {
			provision = append(append(provision, s.sinceIncreases(r.At, 3)...), r.At)
		}
		for _, r := range p.Backoffs {
			provision = append(provision, s.sinceIncreases(r.At, 3)...)
		}
		if len(p.Absent) > 0 {
			absent = append(absent, s.unregisteredFor(p.Absent[0].At))
		}
	}
	// Something that came sooner than the default allows shows a shorter time. A longer one only the replay can show.
	timer := func(name string, standard time.Duration, atMost, others []time.Duration) {
		if _, printed := s.in.Log.Options[name]; printed {
			return
		}
		options := slices.Concat([]time.Duration{standard}, atMost, others)
		if len(atMost) > 0 && atMost[0] < standard {
			options[0], options[1] = options[1], options[0]
		}
		switch d := pick(s.trial, question{name, 0, always}, options...); d {
		case standard:
		case options[0]:
			s.flag(name, prose.Duration(d), "From the log: it acts no later than this, which is sooner than the default.")
		default:
			s.complexity += settingCost
			s.flag(name, prose.Duration(d), bestFit)
		}
	}
	f := &s.given.Flags
	timer("scale-down-unneeded-time", f.UnneededTime, wholeMinutes(untilRemoval...), nil)
	timer("scale-down-unready-time", f.UnreadyTime, nil, wholeMinutes(untilRemoval...))
	timer("scale-down-delay-after-add", f.DelayAfterAdd, wholeMinutes(afterAdd...), nil)
	timer("max-node-provision-time", f.MaxProvisionTime, wholeMinutes(absent...), wholeMinutes(provision...))
	if len(afterTaint) > 0 {
		timer("node-delete-delay-after-taint", f.DeleteDelayAfterTaint, nil, []time.Duration{slices.Min(afterTaint)})
	}
}

// wholeMinutes returns, in order, the times that may be a flag's value and a part of an iteration.
func wholeMinutes(times ...time.Duration) (whole []time.Duration) {
	for _, d := range slices.Sorted(slices.Values(times)) {
		if d = (d + sameLoop).Truncate(time.Minute); d > 0 && d <= 2*time.Hour {
			whole = append(whole, d)
		}
	}
	return slices.Compact(whole)
}

// unregisteredFor returns for how long, by an instant, there had been unregistered
// instances; forever, if the log does not show that begin.
func (t *target) unregisteredFor(at time.Duration) time.Duration {
	for i := min(t.LoopAt(at), len(t.Loops)) - 1; i >= 0; i-- {
		if l := &t.Loops[i]; l.Unregistered == 0 && l.Complete && i+1 < len(t.Loops) {
			return at - t.Loops[i+1].At
		}
	}
	if t.AtStart {
		return at
	}
	return forever
}

// sinceIncreases returns how long before an instant the last n scale-ups were.
func (t *target) sinceIncreases(at time.Duration, n int) (since []time.Duration) {
	i, _ := slices.BinarySearch(t.GrowTimes, at-sameLoop)
	for _, grown := range t.GrowTimes[max(0, i-n):i] {
		since = append(since, at-grown)
	}
	return since
}

// listLife returns how long a list of scale sets lasts, or 0 if the log does not say.
func (t *target) listLife() time.Duration {
	for _, r := range t.Reloads {
		if r.Life > 0 {
			return r.Life.Round(5 * time.Second) // the list itself took some of it
		}
	}
	return 0
}

func (t *target) fastDelete() bool {
	return slices.ContainsFunc(t.Pools, func(p evidence.Pool) bool {
		return len(p.Cleanups) > 0 || len(p.FailedVMs) > 0 && p.FailedVMs[0].FastDelete
	})
}
