// Package fit finds a scenario whose replay follows a log.
//
// It looks for causes: how the pools began, what demand did, which calls failed
// and who else resized a pool. What the log states is read off it. What the log
// leaves open is a question with a few options, and a bounded search replays
// them to find those that fit best.
package fit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/replay"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// Input is a log, and what is known beside it.
type Input struct {
	Log *klog.Log
	// Base has every pool, and PoolOf the index there of each of the log's, or history.NoPool.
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
}

// Result is the scenario that fits best.
type Result struct {
	Scenario *scenarios.Scenario
	// Notes says, by path, where each value comes from.
	Notes    map[string]string
	Warnings []string

	best *trial
}

// evidence is a log as seen from one origin, in the replay's time.
type evidence struct {
	*activity
	origin
	pace
	in    *Input
	moves []move
	// from is when the log begins.
	from time.Duration
	// explicit says that the log would show pods that wait for nodes on their way.
	explicit  bool
	growTimes []time.Duration
	spans     [][]unneededNode
	changes   [][]unneededChange
	logged    []observation
}

// The search ends after so many replays, or so many steps of them. A count keeps its result the same on any machine.
const (
	mostReplays = 2500
	mostWork    = 6_000_000
)

// Scenario infers one from a log that has at least one remark.
func Scenario(in *Input) (*Result, error) {
	a := &in.Base.Autoscaler
	given, err := release.Resolve(in.Releases[0].Name, a.Flags, a.Config, a.Patches)
	if err != nil {
		return nil, err
	}
	remarks, cut := usable(in)
	raw := newActivity(remarks, len(in.Base.Pools))
	_, scanStated := a.Flags["scan-interval"]
	pace := measurePace(raw.loops, given.Flags.ScanInterval, scanStated || in.FlagsKnown)
	var moves []move
	if pace.uneven {
		moves = alignLoops(remarks, raw.loops, pace.period())
	}
	straight := newActivity(remarks, len(in.Base.Pools))

	replays := min(mostReplays, mostWork/work(straight, len(remarks), straight.end-remarks[0].At, pace))
	var trials []*trial
	for _, o := range origins(remarks, straight, pace.period()) {
		t, err := newEvidence(in, remarks, o, pace, moves).try(answers{})
		if err != nil {
			return nil, err
		}
		if trials, replays = append(trials, t), replays-1; replays <= 0 || t.cost == 0 {
			break
		}
	}
	byTotal := func(a, b *trial) int { return cmp.Compare(a.total(), b.total()) }
	slices.SortStableFunc(trials, byTotal)
	for i := range trials[:min(len(trials), 3)] {
		if trials[i] = search(trials[i], &replays); trials[i].cost == 0 {
			break
		}
	}
	best := slices.MinFunc(trials, byTotal)
	r := &Result{Scenario: best.s, Notes: best.notes, Warnings: append(best.disagreements(given), best.gaps()...), best: best}
	if best.unfired > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("faults that the log shows, but no call of the replay hits, are left out: %d", best.unfired))
	}
	if cut {
		r.Warnings = append(r.Warnings, fmt.Sprintf("only the first %d days of the log are used", maxSpan/(24*time.Hour)))
	}
	return r, nil
}

// work is roughly what one replay costs.
func work(c *activity, remarks int, span time.Duration, p pace) int {
	perLoop := len(c.pools)
	for i := range c.pools {
		if sizes := c.pools[i].sizes; len(sizes) > 0 {
			perLoop += max(0, slices.MaxFunc(sizes, func(a, b point) int { return cmp.Compare(a.value, b.value) }).value) / 20
		}
	}
	steps := int64(remarks) + int64(span/p.period())*int64(perLoop)
	for i := range c.pools {
		for _, r := range c.pools[i].unneeded {
			steps += int64(r.For/p.period()) / 4
		}
	}
	return int(min(steps, mostWork)) + 1
}

// usable returns the log's remarks with the pools of the scenario, and whether it left the end out.
func usable(in *Input) (remarks []history.Remark, cut bool) {
	deleting := history.NoPool
	for _, r := range fromWholeIteration(in.Log.Remarks) {
		if r.At-in.Log.Remarks[0].At > maxSpan {
			return remarks, true
		}
		if r.Pool != history.NoPool {
			if r.Pool = in.PoolOf[r.Pool]; r.Pool == history.NoPool {
				r.Topic = history.NoTopic
			}
		}
		switch {
		case r.Topic == history.Deleting:
			deleting = r.Pool
		case r.Topic == history.DeleteRefused && r.Pool == history.NoPool: // its early wording names no pool
			r.Pool = max(deleting, 0)
		}
		remarks = append(remarks, r)
	}
	return remarks, false
}

// fromWholeIteration leaves out a log's first lines if they have one iteration's
// deletes without the line that says what they are for.
func fromWholeIteration(remarks []history.Remark) []history.Remark {
	begins := slices.IndexFunc(remarks, func(r history.Remark) bool { return ofLoop(r.Topic) || r.Topic == history.Starting })
	var deletes []int
	for i, r := range remarks[:max(begins, 0)] {
		if r.Topic == history.Deleting || r.Topic == history.DeleteAccepted || r.Topic == history.DeleteRefused {
			deletes = append(deletes, i)
		}
	}
	if n := len(deletes); n > 0 && remarks[deletes[n-1]].At-remarks[deletes[0]].At < sameLoop {
		return remarks[deletes[n-1]+1:]
	}
	return remarks
}

func newEvidence(in *Input, remarks []history.Remark, o origin, p pace, moves []move) *evidence {
	remarks = slices.Clone(remarks)
	e := &evidence{origin: o, pace: p, in: in, moves: moves, from: forever}
	for i := range remarks {
		r := &remarks[i]
		if r.At -= o.zero; r.Topic != history.Unneeded {
			e.from = min(e.from, r.At)
		}
		e.explicit = e.explicit || r.Topic == history.PodsAwaitNodes || r.Topic == history.Reloaded
	}
	e.activity = newActivity(remarks, len(in.Base.Pools))
	e.from = min(e.from, e.end)
	e.endCalls(remarks)
	for i := range e.pools {
		for _, g := range e.pools[i].increases {
			e.growTimes = append(e.growTimes, g.at)
		}
		e.spans = append(e.spans, e.unneededNodes(&e.pools[i]))
		e.changes = append(e.changes, unneededChanges(e.spans[i]))
	}
	slices.Sort(e.growTimes)
	e.logged = e.observations(e)
	return e
}

// clock shows a time of the replay as the log does.
func (e *evidence) clock(at time.Duration) string {
	at += e.zero
	if i, _ := slices.BinarySearchFunc(e.moves, at+1, func(m move, at time.Duration) int { return cmp.Compare(m.at, at) }); i > 0 {
		at -= e.moves[i-1].by
	}
	return klog.Clock(at)
}

// disagreements says where the log contradicts what was stated.
func (t *trial) disagreements(given *release.Settings) (all []string) {
	if life := t.listLife(); life > 0 && (life-t.settings.Config.ListLife).Abs() > 5*time.Second {
		all = append(all, fmt.Sprintf("%s is given as %s, but the log shows %s", listLifeKey, prose.Duration(t.settings.Config.ListLife), prose.Duration(life)))
	}
	if t.fastDelete() && !t.settings.Config.FastDelete && !t.settings.FailedVMIsCreateError {
		all = append(all, fmt.Sprintf("the log deletes failed VMs as creation errors, which %s does not with these settings", t.s.Autoscaler.Release))
	}
	if scan := given.Flags.ScanInterval; t.measured && t.scan == scan {
		if usual := measurePace(t.loops, 0, false).scan; usual < scan || usual >= 2*scan {
			all = append(all, fmt.Sprintf("scan-interval is given as %s, but the log's iterations are %s apart", prose.Duration(scan), prose.Duration(usual)))
		}
	}
	for i, pool := range t.s.Pools {
		if least, most := t.lowestMin(&t.pools[i]), t.pools[i].highestMin(); pool.Min < least && least <= most {
			all = append(all, fmt.Sprintf("pool %s has a min of %d here, but in the log no delete is sent at a size of %d", pool.Name, pool.Min, least))
		}
		if count, sizes := t.in.Base.Pools[i].VMs, t.pools[i].sizes; t.in.Counted[pool.Name] && len(sizes) > 0 &&
			count != pool.VMs && count != pool.VMs+pool.FailedVMs && count != sizes[len(sizes)-1].value {
			all = append(all, fmt.Sprintf("pool %s is listed with %d VMs, but the log begins with a size of %d and ends with %d; the log is followed",
				pool.Name, count, sizes[0].value, sizes[len(sizes)-1].value))
		}
		if j := slices.IndexFunc(t.pools[i].increases, func(g increase) bool { return g.max >= 0 && g.max != pool.Max }); j >= 0 {
			g := t.pools[i].increases[j]
			all = append(all, fmt.Sprintf("pool %s has a max of %d here, but of %d in the log at %s", pool.Name, pool.Max, g.max, t.clock(g.at)))
		}
	}
	return all
}

// Fit is how closely a replay follows the log.
type Fit struct {
	ScaleUps, Sizes, Deletes Count
	// HasSizes says that the log has the sizes and the calls. Without them only scale-ups are compared.
	HasSizes bool
	// Begins is the log's time at the replay's start.
	Begins string
	// Difference says where the replay first differs from the log, and is empty if it does not.
	Difference string
}

// Check replays a scenario, which may differ from the inferred one but for its pools, and compares it with the log.
func (r *Result) Check(s *scenarios.Scenario) (Fit, error) {
	var journal klog.Journal
	e := r.best.evidence
	_, err := replay.Run(s, replay.Options{Listener: func(remark history.Remark) {
		if remark.Pool < len(e.pools) {
			journal.Add(remark)
		}
	}})
	if err != nil {
		return Fit{}, err
	}
	c := e.judge(journal.Remarks())
	fit := Fit{ScaleUps: c.counts[scaleUp], Sizes: c.counts[sizeChange], Deletes: c.counts[deletion], HasSizes: e.verbose, Begins: e.clock(0)}
	first, other, who, whoElse := c.missed, c.extra, "the log", "the replay"
	if other.at < first.at-sameLoop {
		first, other, who, whoElse = other, first, whoElse, who
	}
	if first.at == forever {
		return fit, nil
	}
	tell := func(m observation) string {
		format := [...]string{scaleUp: "scales %s up to %d", sizeChange: "believes %s to have a size of %d", deletion: "deletes from %s, %d at once"}[m.kind]
		return fmt.Sprintf(format, e.in.Base.Pools[m.pool].Name, m.value)
	}
	instead := "does not"
	if compareWhat(first, other) == 0 && other.at != forever {
		instead = fmt.Sprintf("does so %s later", prose.Duration((other.at - first.at).Round(time.Second)))
	} else if other.at-first.at <= e.period() {
		instead = tell(other)
	}
	fit.Difference = fmt.Sprintf("at %s (%s in the log): %s %s; %s %s", prose.Duration(second(first.at)), e.clock(first.at), who, tell(first), whoElse, instead)
	return fit, nil
}
