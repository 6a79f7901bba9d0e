package fit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
)

const (
	fastDeleteKey = "enableFastDeleteOnFailedProvisioning"
	listLifeKey   = "vmssCacheTTL"
	bestFit       = "Guess: the log does not state it, and the replay follows the log best with this."
)

func (t *trial) chooseSettings() error {
	a := &t.s.Autoscaler
	r := pick(t, question{"release", 0, always}, t.in.Releases...)
	a.Release = r.Name
	given, err := release.Resolve(a.Release, a.Flags, a.Config, a.Patches)
	if err != nil {
		return err
	}
	if !t.in.FlagsKnown {
		t.chooseFlags(r, &given.Flags)
	}
	t.chooseConfig(r, given)
	if t.own > time.Millisecond && !t.stated("autoscaler.loopTime") {
		a.LoopTime, t.notes["autoscaler.loopTime"] = t.own, "From the log: the usual time between iterations, less the scan interval."
	}
	t.settings, err = release.Resolve(a.Release, a.Flags, a.Config, a.Patches)
	return err
}

func (t *trial) stated(path string) bool { return t.in.Stated[strings.ToLower(path)] }

// setFlag gives a flag a value, unless it is stated or the release lacks it.
func (t *trial) setFlag(r *release.Release, name, value, note string) {
	if len(r.Warnings(map[string]string{name: value}, nil)) == 0 && fill(&t.s.Autoscaler.Flags, name, value) {
		t.notes["autoscaler.flags."+name] = note
	}
}

// setConfig is setFlag for a config key.
func (t *trial) setConfig(r *release.Release, key, value, note string) {
	if len(r.Warnings(nil, map[string]string{key: value})) == 0 && fill(&t.s.Autoscaler.Config, key, value) {
		t.notes["autoscaler.config."+key] = note
	}
}

// fill adds a setting that is not there yet, and reports whether it did.
func fill(settings *map[string]string, name, value string) bool {
	if _, stated := (*settings)[name]; stated {
		return false
	}
	if *settings == nil {
		*settings = map[string]string{}
	}
	(*settings)[name] = value
	return true
}

func (t *trial) chooseFlags(r *release.Release, given *release.Flags) {
	if t.scan != given.ScanInterval {
		t.setFlag(r, "scan-interval", prose.Duration(t.scan), "From the log: the time between iterations.")
	}
	if frequent := t.in.Log.Triggered; frequent && !given.FrequentLoops {
		t.setFlag(r, "frequent-loops-enabled", "true", "From the log: it says what triggers each iteration.")
	}
	var untilRemoval, afterAdd, absent, provision, backoffs []time.Duration
	for i := range t.pools {
		p := &t.pools[i]
		if slices.ContainsFunc(p.increases, func(g increase) bool { return g.toMin }) {
			t.setFlag(r, "enforce-node-group-min-size", "true", "From the log: a pool is lifted to its minimum.")
		}
		for _, s := range t.spans[i] {
			if s.removed != forever {
				untilRemoval = append(untilRemoval, s.removed-s.from)
			}
		}
		for _, removal := range p.removals {
			afterAdd = append(afterAdd, t.sinceIncreases(removal.At, 1)...)
		}
		for _, late := range slices.Concat(p.absent, p.backoffs) {
			provision = append(append(provision, t.sinceIncreases(late.At, 3)...), late.At)
		}
		if len(p.absent) > 0 {
			absent = append(absent, t.unregisteredFor(p.absent[0].At))
		}
		if len(p.backoffs) > 0 && t.atStart {
			backoffs = append(backoffs, p.backoffs[0].For+10*time.Second) // a slow call uses some up
		}
	}
	// Something that came sooner than the default allows shows a shorter time. A longer one only the replay can show.
	duration := func(name string, standard time.Duration, atMost, others []time.Duration) {
		options := []time.Duration{standard}
		if bounds := wholeMinutes(atMost); len(bounds) > 0 && bounds[0] < standard {
			options = []time.Duration{bounds[0], standard}
		}
		options = append(options, wholeMinutes(slices.Concat(atMost, others))...)
		if d := pick(t, question{name, 0, always}, options...); d != standard {
			t.setFlag(r, name, prose.Duration(d), bestFit)
		}
	}
	duration("scale-down-unneeded-time", given.UnneededTime, untilRemoval, nil)
	duration("scale-down-unready-time", given.UnreadyTime, nil, untilRemoval)
	duration("scale-down-delay-after-add", given.DelayAfterAdd, afterAdd, nil)
	duration("max-node-provision-time", given.MaxProvisionTime, absent, provision)
	if first := wholeMinutes(backoffs); len(first) > 0 && first[0] != given.InitialBackoff {
		t.setFlag(r, "initial-node-group-backoff-duration", prose.Duration(first[0]), "From the log: the length of the first backoff.")
	}
}

// wholeMinutes returns, in order, the times that may be a flag's value and a part of an iteration.
func wholeMinutes(times []time.Duration) (whole []time.Duration) {
	for _, d := range slices.Sorted(slices.Values(times)) {
		if d = (d + sameLoop).Truncate(time.Minute); d > 0 && d <= 2*time.Hour {
			whole = append(whole, d)
		}
	}
	return slices.Compact(whole)
}

// unregisteredFor returns for how long, by an instant, there had been unregistered
// instances; forever, if the log does not show that begin.
func (e *evidence) unregisteredFor(at time.Duration) time.Duration {
	for i := min(e.loopAt(at), len(e.loops)) - 1; i >= 0; i-- {
		if l := &e.loops[i]; l.unregistered == 0 && l.complete && i+1 < len(e.loops) {
			return at - e.loops[i+1].at
		}
	}
	if e.atStart {
		return at
	}
	return forever
}

// sinceIncreases returns how long before an instant the last n scale-ups were.
func (e *evidence) sinceIncreases(at time.Duration, n int) (since []time.Duration) {
	i, _ := slices.BinarySearch(e.growTimes, at-sameLoop)
	for _, grown := range e.growTimes[max(0, i-n):i] {
		since = append(since, at-grown)
	}
	return since
}

func (t *trial) chooseConfig(r *release.Release, given *release.Settings) {
	if life := t.listLife(); life > 0 && life != given.Config.ListLife {
		t.setConfig(r, listLifeKey, strconv.Itoa(int(life/time.Second)), "From the log: it says when the next refresh is due.")
	}
	if t.fastDelete() && !given.FailedVMIsCreateError {
		t.setConfig(r, fastDeleteKey, "true", "From the log: failed VMs are deleted as creation errors, which this release does only with this.")
	}
	if pick(t, question{"strict", 0, always}, false, true) {
		t.setConfig(r, "strictCacheUpdates", "true", bestFit)
	}
	if life := pick(t, question{"VM list", 0, always}, "", "30", "60", "120", "600"); life != "" {
		t.setConfig(r, "vmssVmsCacheTTL", life, bestFit)
	}
}

// listLife returns how long a list of scale sets lasts, or 0 if the log does not say.
func (e *evidence) listLife() time.Duration {
	for _, r := range e.reloads {
		if r.For > 0 {
			return r.For.Round(5 * time.Second) // the list itself took some of it
		}
	}
	return 0
}

func (e *evidence) fastDelete() bool {
	return slices.ContainsFunc(e.pools, func(p poolActivity) bool {
		return len(p.cleanups) > 0 || len(p.failedVMs) > 0 && p.failedVMs[0].FastDelete
	})
}
