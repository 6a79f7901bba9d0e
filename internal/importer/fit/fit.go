// Package fit finds a scenario whose replay follows a log.
//
// Package evidence has what the log shows, and package distance how far a replay is from
// that. This one proposes the causes: how the pools began, what demand did, which calls
// failed and who else changed a pool. What the log states is taken as it is. What it leaves
// open is a question with a few answers, and a bounded search replays them.
package fit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/distance"
	"github.com/azscalesim/azscalesim/internal/importer/evidence"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Input is a log, and what is known beside it.
type Input struct {
	Log *klog.Log
	// Base has every pool, and PoolOf the index there of each of the log's, or history.NoPool.
	// If it has workloads, they are the cluster's as a listing gives them.
	Base   *scenarios.Scenario
	PoolOf []int
	// Releases are those that it may be, the likeliest first.
	Releases []*release.Release
	// Stated has the paths, in lower case, whose values in Base must stay. So must its flags and config.
	Stated map[string]bool
	// Counted has the pools whose size in Base is one that a file gives.
	Counted map[string]bool
	// FlagsKnown says that a flag that Base lacks has its default.
	FlagsKnown bool
	// OwnWorkloads says that the demand in Base must stay.
	OwnWorkloads bool
	// CanShow says whether a name from the log may be copied.
	CanShow func(string) bool
	// Progress, if not nil, hears of each replay, and how many there may be.
	Progress func(done, most int)
}

// Result is the scenario that fits best.
type Result struct {
	Scenario *scenarios.Scenario
	// Notes says, by path, where each value comes from.
	Notes map[string]string
	// Warnings say where the log contradicts the other files, what the replay may lack,
	// and which other causes fit as well.
	Warnings []string

	target *target
}

// A target is the log that a replay should follow, from one origin.
type target struct {
	*evidence.Evidence
	in     *Input
	logged []distance.Observation
	// These have, for each pool, the loops in which nodes begin or cease to be unneeded or undrainable.
	unneeded, undrainable [][]evidence.Change
	losses                []loss
	// listed has the index in the listing of each of the log's workloads that is there, and named has those indexes.
	listed map[int32]int
	named  map[int]bool
}

func newTarget(in *Input, e *evidence.Evidence) *target {
	t := &target{Evidence: e, in: in, logged: distance.Observe(e.Activity, e)}
	for i := range e.Pools {
		t.unneeded = append(t.unneeded, evidence.Changes(e.Unneeded[i]))
		t.undrainable = append(t.undrainable, evidence.Changes(e.Undrainable[i]))
	}
	t.losses = t.findLosses()
	t.findListed()
	return t
}

func (t *target) stated(path string) bool { return t.in.Stated[strings.ToLower(path)] }

func (t *target) measure(s *scenarios.Scenario, replayed *evidence.Activity) distance.Distance {
	d := distance.Between(t.logged, distance.Observe(replayed, t.Evidence), t.Period())
	t.addUnloggedWaits(&d, s, replayed)
	return d
}

// addUnloggedWaits finds listed workloads whose pods wait for minutes in a replay, while only others do in the log.
func (t *target) addUnloggedWaits(d *distance.Distance, s *scenarios.Scenario, replayed *evidence.Activity) {
	const long = 2 * time.Minute
	listed := t.in.Base.Workloads
	since, told := map[int32]time.Duration{}, map[int32]bool{}
	for i := 0; i < len(replayed.Loops) && len(listed) > 0; i++ {
		l, still := &replayed.Loops[i], map[int32]time.Duration{}
		for _, pods := range l.Pending {
			w := pods.Workload
			isListed := int(w) < len(listed) && listed[w].Name == s.Workloads[w].Name
			if !isListed || told[w] || !t.showsNoneWaiting(int(w), l.At) {
				continue
			}
			if still[w] = cmp.Or(since[w], l.At); l.At-still[w] >= long {
				told[w] = true
				d.AddWait(listed[w].Name, still[w])
			}
		}
		since = still
	}
}

// showsNoneWaiting reports whether the log's loop at an instant names all pending pods, and none is
// a listed workload's.
func (t *target) showsNoneWaiting(workload int, at time.Duration) bool {
	i := t.LoopAt(at)
	if i == len(t.Loops) {
		return false
	}
	count := 0
	for _, pods := range t.Loops[i].Pending {
		// Pods whose owner is not found in the listing may be any that the log never names.
		if w, found := t.listed[pods.Workload]; found && w == workload || !found && !t.named[workload] {
			return false
		}
		count += pods.Count
	}
	return 0 < count && count <= klog.PodsNamed
}

// Scenario infers one from a log that has at least one remark.
func Scenario(in *Input) (*Result, error) {
	given, err := in.Base.Autoscaler.Settings()
	if err != nil {
		return nil, err
	}
	_, scanStated := in.Base.Autoscaler.Flags["scan-interval"]
	timeline := evidence.NewTimeline(in.Log, in.PoolOf, len(in.Base.Pools), given.Flags.ScanInterval,
		scanStated || in.FlagsKnown)
	var s *search
	var trials []*trial
	for _, o := range timeline.Origins() {
		e := timeline.From(o)
		if s == nil {
			s = newSearch(e.Work(), in.Progress)
		}
		t, err := s.try(newTarget(in, e), answers{})
		if err != nil {
			return nil, err
		}
		trials = append(trials, t)
		slices.SortStableFunc(trials, byTotal)
		if trials = trials[:min(len(trials), s.origins())]; t.fits() || s.spent() {
			break
		}
	}
	for i := range trials {
		if trials[i] = s.improve(trials[i]); trials[i].fits() {
			break
		}
	}
	best := slices.MinFunc(trials, byTotal)
	warnings := slices.Concat(best.disagreements(given), best.gaps(), s.ties(best), best.endBeforeInventedLoss())
	return &Result{Scenario: best.s, Notes: best.notes, Warnings: warnings, target: best.target}, nil
}

func byTotal(a, b *trial) int { return cmp.Compare(a.total(), b.total()) }

// second rounds down to the second in which something can be made to happen.
func second(at time.Duration) time.Duration { return max(0, at.Truncate(time.Second)) }

const (
	sameLoop = evidence.SameLoop
	forever  = evidence.Forever
)
