package conform

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/azscalesim/azscalesim/internal/realcode/recording"
	"github.com/azscalesim/azscalesim/internal/verdict/observed"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// sizeSlack is how many seconds a change of curSize may be off: it follows the
// phase of two caches of 60 s.
const sizeSlack = 70

// loopComparison holds a run against a loop recording, within the recordings'
// tolerances.
type loopComparison struct {
	want     *recording.Loop
	scenario *scenarios.Scenario
	got      *observed.Run
	// slack is two scan intervals, in seconds.
	slack int

	differences []difference
}

type difference struct {
	at   int
	text string
}

func (c *loopComparison) differ(at int, where, format string, args ...any) {
	c.differences = append(c.differences, difference{at, where + ": " + fmt.Sprintf(format, args...)})
}

// firstDifference returns the earliest departure that no tolerance covers, or "".
func (c *loopComparison) firstDifference() string {
	c.comparePanic()
	for _, pool := range c.pools() {
		c.comparePuts(pool)
		c.compareDeletes(pool)
		c.compareSamples(pool)
	}
	c.comparePending()
	c.compareReads("listScaleSets", c.want.Reads.ListScaleSets, c.got.Reads.ListScaleSets)
	c.compareReads("listVMs", c.want.Reads.ListVMs, c.got.Reads.ListVMs)
	if len(c.differences) == 0 {
		return ""
	}
	return slices.MinFunc(c.differences, func(a, b difference) int { return cmp.Compare(a.at, b.at) }).text
}

// pools returns every pool that the recording names anywhere.
func (c *loopComparison) pools() []string {
	var names []string
	for _, p := range c.scenario.Pools {
		names = append(names, p.Name)
	}
	for _, call := range c.want.Calls {
		names = append(names, call.Pool)
	}
	for _, s := range c.want.Samples {
		names = append(names, s.Pool)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// exact reports whether every call, sample and count is the same to the second.
// Which of several equal nodes goes is not fixed upstream, so IDs are left out.
func (c *loopComparison) exact() bool {
	same := func(a, b observed.Call) bool {
		sameCall := a.At == b.At && a.API == b.API && a.Pool == b.Pool
		samePut := putOf(a) == putOf(b) && valueOf(a.CapacityBefore) == valueOf(b.CapacityBefore)
		sameDeletes := a.Count == b.Count && a.Requests == b.Requests
		return sameCall && samePut && sameDeletes
	}
	// Deletes that are sent side by side arrive in any order.
	order := func(a, b observed.Call) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Pool, b.Pool), cmp.Compare(a.API, b.API),
			cmp.Compare(a.Outcome, b.Outcome))
	}
	sorted := func(calls []observed.Call) []observed.Call {
		return slices.SortedStableFunc(slices.Values(calls), order)
	}
	sameCalls := c.want.Reads == c.got.Reads && slices.EqualFunc(sorted(c.want.Calls), sorted(c.got.Calls), same)
	sameStates := valueOf(c.want.PanicAt) == valueOf(c.got.PanicAt) && slices.Equal(c.want.Samples, c.got.Samples)
	samePending := c.want.Pending == nil || slices.Equal(c.want.Pending, c.got.Pending)
	return len(c.differences) == 0 && sameCalls && sameStates && samePending
}

func (c *loopComparison) end() int { return int(c.scenario.Duration / time.Second) }

func valueOf(p *int) int {
	if p == nil {
		return 0
	}
	return *p
}

func apart(a, b int) int { return max(a, b) - min(a, b) }

func place(pool string, at int) string { return fmt.Sprintf("pool %q at %ds", pool, at) }

func (c *loopComparison) comparePanic() {
	switch want, got := c.want.PanicAt, c.got.PanicAt; {
	case want != nil && got == nil:
		c.differ(*want, "panicAt", "the recording crashes at %ds, the model does not", *want)
	case want == nil && got != nil:
		c.differ(*got, "panicAt", "the model crashes at %ds, the recording does not", *got)
	case want != nil && apart(*want, *got) > c.slack:
		c.differ(min(*want, *got), "panicAt", "the recording crashes at %ds, the model at %ds", *want, *got)
	}
}

func (c *loopComparison) compareReads(api string, want, got int) {
	if off := apart(want, got); off > 5 && off*5 > want {
		c.differ(c.end(), "reads."+api, "the recording has %d, the model %d", want, got)
	}
}

// put is what must be the same in two PUTs.
type put struct {
	capacity, removes int
	outcome           string
}

func putOf(c observed.Call) put { return put{valueOf(c.Capacity), c.Removes, c.Outcome} }

func (p put) String() string {
	return fmt.Sprintf("setCapacity %d (removes %d, %s)", p.capacity, p.removes, p.outcome)
}

func callsOf(calls []observed.Call, pool string, keep func(observed.Call) bool) []observed.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c observed.Call) bool { return c.Pool != pool || !keep(c) })
}

func isDelete(c observed.Call) bool { return c.API == history.DeleteInstances.String() }

func (c *loopComparison) comparePuts(pool string) {
	isPut := func(c observed.Call) bool { return !isDelete(c) }
	want, got := callsOf(c.want.Calls, pool, isPut), callsOf(c.got.Calls, pool, isPut)
	for i := range max(len(want), len(got)) {
		switch {
		case i == len(got):
			c.differ(want[i].At, place(pool, want[i].At), "the recording has %v, the model has no more", putOf(want[i]))
		case i == len(want):
			c.differ(got[i].At, place(pool, got[i].At), "the model has %v, the recording has no more", putOf(got[i]))
		case want[i].API != got[i].API || putOf(want[i]) != putOf(got[i]) || apart(want[i].At, got[i].At) > c.slack:
			c.differ(min(want[i].At, got[i].At), place(pool, want[i].At),
				"the recording has %v, the model %v at %ds", putOf(want[i]), putOf(got[i]), got[i].At)
		default:
			continue
		}
		return
	}
}

// compareDeletes holds, for each outcome, the time at which the running total of
// instances reaches each value.
func (c *loopComparison) compareDeletes(pool string) {
	var outcomes []string
	for _, call := range callsOf(slices.Concat(c.want.Calls, c.got.Calls), pool, isDelete) {
		outcomes = append(outcomes, call.Outcome)
	}
	slices.Sort(outcomes)
	for _, outcome := range slices.Compact(outcomes) {
		keep := func(c observed.Call) bool { return isDelete(c) && c.Outcome == outcome }
		c.compareTotals(pool, outcome, callsOf(c.want.Calls, pool, keep), callsOf(c.got.Calls, pool, keep))
	}
}

func (c *loopComparison) compareTotals(pool, outcome string, want, got []observed.Call) {
	for total := 0; len(want) > 0 || len(got) > 0; {
		what := fmt.Sprintf("instance %d of the deletes with outcome %q", total+1, outcome)
		switch {
		case len(got) == 0:
			c.differ(want[0].At, place(pool, want[0].At), "%s is only in the recording", what)
			return
		case len(want) == 0:
			c.differ(got[0].At, place(pool, got[0].At), "%s is only in the model", what)
			return
		case apart(want[0].At, got[0].At) > c.slack:
			c.differ(min(want[0].At, got[0].At), place(pool, want[0].At), "the model has %s at %ds", what, got[0].At)
			return
		}
		n := min(want[0].Count, got[0].Count)
		total += n
		want[0].Count -= n
		got[0].Count -= n
		if want[0].Count == 0 {
			want = want[1:]
		}
		if got[0].Count == 0 {
			got = got[1:]
		}
	}
}
