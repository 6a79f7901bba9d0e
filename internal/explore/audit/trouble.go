package audit

import (
	"cmp"
	"slices"

	"github.com/azscalesim/azscalesim/internal/explore/trial"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/verdict/check"
	"github.com/azscalesim/azscalesim/internal/verdict/explain"
	"github.com/azscalesim/azscalesim/model/history"
	"github.com/azscalesim/azscalesim/scenarios"
)

// A trouble is a harm or a violation of one run.
type trouble struct {
	kind  kind
	cause explain.Cause
	// amount compares troubles of one kind.
	amount int64
	// brief says how much and how long, and message also why.
	brief, message string
	pool           int
	workloads      []int
	isViolation    bool
}

// A tally sums up the troubles of one kind in all the runs that show a hazard.
type tally struct {
	// trouble is the worst.
	trouble
	runs int
	// total adds up the worst of each run.
	total int64
}

func (t trouble) like(other trouble) bool { return t.kind == other.kind && t.cause == other.cause }

// kind is the name of a harm or of an invariant.
type kind string

// takenByOthers is busy VMs that Azure or another writer removed. No setting prevents that.
const takenByOthers kind = "taken-by-others"

// A measure says how to weigh one kind of trouble.
type measure struct {
	kind kind
	// margin is by how much more than half again an amount must grow to be clearly larger. Times
	// and counts vary with where a loop happens to fall.
	margin int64
	// words puts an amount in its unit.
	words func(amount int64) string
}

// in returns the words for amounts of which so many make one unit.
func in(unit string, per int64) func(int64) string {
	return func(amount int64) string { return prose.Count(int((amount+per/2)/per), unit) }
}

// measures has the gravest kind first.
var measures = []measure{
	{kind(check.BusyVMsLost), 2, in("busy VM", 1)},
	{kind(check.PodsWaited), 600, in("pod-minute", 60)},
	{kind(scenarios.ScaleUpNeverShrinks), 0, in("violation", 1)},
	{kind(scenarios.CapacityWithinBounds), 1, in("missing VM", 1)},
	{kind(scenarios.NoUndrainedLoss), 0, in("violation", 1)},
	{kind(scenarios.PodsGetNodes), 0, in("violation", 1)},
	{kind(scenarios.ReplicasTrackLoad), 0, in("violation", 1)},
	{kind(check.AutoscalerDown), 300, in("minute", 60)},
	{kind(scenarios.AutoscalerStaysUp), 0, in("violation", 1)},
	{kind(check.VMsWasted), 2, in("wasted VM", 1)},
	{kind(check.IdleVMs), 3600, in("idle VM-hour", 3600)},
	{takenByOthers, 2, in("busy VM", 1)},
}

// rank is low for a grave trouble. It is last for a wrong belief that has led to nothing.
func (k kind) rank() int {
	if i := slices.IndexFunc(measures, func(m measure) bool { return m.kind == k }); i >= 0 {
		return i
	}
	return len(measures)
}

func graverFirst(a, b trouble) int {
	return cmp.Or(cmp.Compare(a.kind.rank(), b.kind.rank()), cmp.Compare(b.amount, a.amount))
}

func graverTallyFirst(a, b tally) int { return graverFirst(a.trouble, b.trouble) }

// troublesOf returns those of a run, the gravest first.
func troublesOf(t *trial.Trial, h *history.History) (all []trouble) {
	for _, harm := range t.Harms {
		k := kind(harm.Kind)
		if trial.Unavoidable(harm) {
			k = takenByOthers
		}
		all = append(all, trouble{
			k, harm.Cause, harm.Amount, harm.Brief, harm.Message, harm.Pool, harm.Workloads, false,
		})
	}
	for i, v := range t.Violations {
		one := trouble{
			kind(v.Invariant), t.Findings[i].Cause, 1, check.Extent(h, v), check.Message(h, v), v.Pool, nil, true,
		}
		if v.Invariant == scenarios.CapacityWithinBounds {
			one.amount, one.message = max(1, int64(check.Shortfall(h, v.Pool))), one.brief
		}
		all = append(all, one)
	}
	slices.SortStableFunc(all, graverFirst)
	return all
}
